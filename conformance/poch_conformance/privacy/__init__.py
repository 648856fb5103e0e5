"""Rule 2.13: neither a seat's view nor a computer player's move may depend on hidden cards."""
