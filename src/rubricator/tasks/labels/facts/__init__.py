"""The facts about a document's blocks that labellers read."""
