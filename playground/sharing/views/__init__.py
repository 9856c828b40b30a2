"""The pages of a link, and the dialog in which its owner makes it."""
