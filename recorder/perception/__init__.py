"""What can be told from pixels, where the page itself says nothing."""
