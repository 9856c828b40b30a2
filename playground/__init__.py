"""A self-hosted web playground for the Gemini API."""
