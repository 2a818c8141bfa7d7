"""What users keep: readings with their photos, learned sets and score sheets, in one SQLite file. Internal."""
