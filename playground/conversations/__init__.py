"""A user's conversations, their lanes and who may open them."""
