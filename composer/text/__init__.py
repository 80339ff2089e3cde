"""The document, and its rendering as Markdown. Pure: no Django."""
