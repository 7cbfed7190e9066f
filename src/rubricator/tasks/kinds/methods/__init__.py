"""Ways to tell a document's family."""
