"""Finding the fingers in a slap or on a card."""
