"""The steps that Stepmark does itself: to decide, wait, repeat, read, send a webhook and end."""
