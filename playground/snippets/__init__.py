"""A request as code."""
