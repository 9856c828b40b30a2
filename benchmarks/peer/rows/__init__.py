"""The rows of the comparison. Each measures both sides with the same code."""
