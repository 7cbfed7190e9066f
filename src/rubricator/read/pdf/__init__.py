"""PDF pages to words, through pdfium."""
