"""Learning families from corrected documents."""
