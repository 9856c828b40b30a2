"""The playground's own export format, in both directions. docs/import-export.md describes it."""
