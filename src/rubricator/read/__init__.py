"""Files to pages of positioned, styled words."""
