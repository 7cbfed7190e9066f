"""Everything that trains. Heavy libraries are imported here alone, behind the `teach` and `train` extras."""
