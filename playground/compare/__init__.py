"""Several lanes answering the same prompts."""
