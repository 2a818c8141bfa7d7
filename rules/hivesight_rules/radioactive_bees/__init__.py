"""The rules of Radioactive Bees."""
