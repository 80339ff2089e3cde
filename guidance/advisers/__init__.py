"""Background work that recommends and never decides. Each adviser answers with or without a model."""
