"""Other ways to read the rules: changed options and known misreadings."""
