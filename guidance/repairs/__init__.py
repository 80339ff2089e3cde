"""New targets that runs propose for steps, and each procedure's health."""
