"""Sources and file formats, read into rows."""
