"""The library of named prompts and their versions."""
