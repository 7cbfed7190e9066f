"""Running headers, footers, page numbers, line numbers and watermarks."""
