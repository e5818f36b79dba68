"""How well an item answers a query, by meaning, spelling and rarity. docs/search.md has more."""
