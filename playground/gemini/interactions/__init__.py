"""The Interactions protocol. Nothing is imported here, since `generate` reads `as_parts` and is read in turn."""
