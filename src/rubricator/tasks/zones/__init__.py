"""Whether a document is a contract, and the zone of each of its blocks."""
