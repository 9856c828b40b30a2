"""What a run will send, and what it sent and got."""
