"""OCR and vision, for what a page or app does not report itself."""
