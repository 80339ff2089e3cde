"""Rich-text documents, and their rendering as Markdown. Nothing here imports Django."""
