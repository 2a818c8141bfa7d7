"""The static app, which runs the API within the browser. `build` writes it, and `engine` is what it starts there."""
