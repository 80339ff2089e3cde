"""Plumbing that knows nothing of the product: jobs, the model gateway, storage and the web kit."""
