"""A dataset run against several variants, and judged."""
