"""The pages under /connections/."""
