"""Running a procedure in a live app, guided or on autopilot."""
