"""A server to measure, and users who drive it as its page does."""
