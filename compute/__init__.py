"""Arrays in, arrays out, and the thin jobs that feed and store them."""
