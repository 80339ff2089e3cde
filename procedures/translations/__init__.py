"""The parts of a guide that can be translated, and the forms in which translators get them."""
