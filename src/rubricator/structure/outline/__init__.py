"""The tree of headings, paragraphs and list items."""
