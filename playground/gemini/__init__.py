"""The wire: requests, streams and errors of the Gemini API. No Django; it is handed its httpx client."""
