"""Tables, macros and views, one a file."""
