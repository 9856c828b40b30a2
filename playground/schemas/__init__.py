"""JSON schemas: reading what users type, inferring one from an example, and checking replies."""
