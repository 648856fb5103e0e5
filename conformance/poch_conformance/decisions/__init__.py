"""The questions that the reference answers, and the other answers that an engine might give."""
