"""Thin commands. A module in `commands` with a function `command` is a command; it imports what it needs inside."""
