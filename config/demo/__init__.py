"""What `stepmark demo` needs: a practice app, a procedure for it, and a browser with the extension."""
