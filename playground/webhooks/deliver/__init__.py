"""Webhooks that the playground delivers itself."""
