"""A team’s data as a whole: how long it is kept, and finding, exporting or erasing it."""
