"""The HTTP API and the web page. Internal: use `hivesight serve`."""
