"""Where screenshots, videos and imports are kept: the data folder, or S3."""
