"""The page and the socket where prompts are written and replies arrive."""
