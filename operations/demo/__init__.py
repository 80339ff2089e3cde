"""What `stepmark demo` needs: a practice app, a procedure for it, a browser, and a tour without one."""
