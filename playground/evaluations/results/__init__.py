"""What an evaluation found: its page, its figures and its exports."""
