"""One module a format. Exporters only read a `Document`."""

EXTENSIONS = {"markdown": "md", "json": "json"}
