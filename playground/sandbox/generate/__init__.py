"""The GenerateContent wire: reading and refusing requests, and writing responses."""
