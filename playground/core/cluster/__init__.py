"""What several processes share: PostgreSQL, Redis and S3. Only `config` loads without the extra `cluster`."""
