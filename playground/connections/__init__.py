"""An endpoint, its key and its models."""
