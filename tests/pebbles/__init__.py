"""A fifth game, made as `docs/contributing.md` says: players fill a row of five hollows from the left."""
