"""Running the server: `serve`, its start and stop, and health."""
