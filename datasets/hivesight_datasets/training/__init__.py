"""Training and export. The only part of the project that needs torch."""
