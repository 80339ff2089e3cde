"""Capture of what the person does in desktop apps, for a recording or a run."""
