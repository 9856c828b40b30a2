"""What the sandbox says, whichever protocol carries it."""
