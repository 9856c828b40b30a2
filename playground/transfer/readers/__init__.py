"""One module for each foreign format. They turn parsed JSON into documents, and touch no database."""
