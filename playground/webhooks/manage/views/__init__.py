"""The pages and buttons that manage webhooks."""
