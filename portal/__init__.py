"""Pages and API routes that span several apps, and what every page shares."""
