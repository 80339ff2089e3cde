"""Help outside a run: pins, offers and questions."""
