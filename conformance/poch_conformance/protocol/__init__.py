"""Messages, adapters, child processes and transcripts."""
