"""PostgreSQL, Redis and S3, which processes share. `config` and `agreement` load without the extra `cluster`."""
