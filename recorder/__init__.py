"""Recordings, and the workflows found in them."""
