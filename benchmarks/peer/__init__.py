"""The playground and Open WebUI, measured side by side. docs/performance.md has the method."""
