"""Google's Files API: resumable uploads, and the files that prompts refer to."""
