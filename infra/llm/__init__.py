"""The one gateway to a language model."""
