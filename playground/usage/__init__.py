"""What was run and spent."""
