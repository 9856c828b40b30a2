"""One archive of a whole server, which any database and any storage can take."""
