"""Text in any language: normalising, comparing and searching it, and the word lists."""
