"""Check boxes and radio buttons, from a PDF or a scan, as the words ☒ and ☐."""
