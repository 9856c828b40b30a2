"""Running Open WebUI, and using it as its pages do."""
