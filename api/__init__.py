"""The HTTP API and web pages. Nothing is served yet."""
