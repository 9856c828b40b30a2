"""Creating and changing webhooks, at an upstream or here."""
