"""Learning the user's own labels from corrected documents."""
