"""The exceptions that graphkin raises."""


class GraphkinError(Exception):
    """The base of all of graphkin's exceptions."""


class InputError(GraphkinError, ValueError):
    """A graph, a file's contents or an answer cannot be used."""


class ParameterError(GraphkinError, ValueError):
    """A parameter is unknown, or out of its range."""


class UnknownNodeError(GraphkinError, KeyError):
    """There is no such node."""


class FileError(GraphkinError, OSError):
    """A file cannot be read or written."""


class TooLargeError(GraphkinError, MemoryError):
    """The work would not fit in memory."""


class InputWarning(UserWarning):
    """Some of the input was left out."""
