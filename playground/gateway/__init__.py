"""The Gemini API as this server answers it, and the calls that it captured."""
