"""A step's preconditions and success conditions: their types, learning them, and evaluating them."""
