"""The error for anything that the user has to mend before a run can be judged."""


class InputError(Exception):
    """Bad usage, a bad file or an adapter that cannot be started: exit status 2."""


class ReadingError(InputError):
    """A reading of the user's own has raised an exception, or given an answer that cannot be."""
