"""They recommend, and only the engine decides. Each has one typed answer, with a model or without."""
