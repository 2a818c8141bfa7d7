"""Pictures: decoding them, cutting crops from them, and drawing on them."""
