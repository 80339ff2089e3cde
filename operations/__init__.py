"""Running a server: backups, erasure, retention, monitoring, the doctor and the demo."""
