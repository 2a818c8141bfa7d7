"""The rules of BeeRush."""
