"""A guide as a video: `scenes` says what it shows, `frames` draws that, and `encoding` writes the file."""
