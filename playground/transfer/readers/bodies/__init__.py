"""What the readers of both protocols' request bodies share."""
