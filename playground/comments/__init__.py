"""Comments on the turns of a conversation."""
