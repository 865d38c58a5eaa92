"""One exception for each of the library's statuses."""


class Error(Exception):
    """A call failed. Unless its documentation says otherwise, it changed nothing."""


class ArgumentError(Error, ValueError):
    """A value out of range, a wrong shape or type, or an unknown name."""


class OutOfMemoryError(Error, MemoryError):
    """The memory that the settings call for cannot be had."""


class OrderError(Error, RuntimeError):
    """The call came out of turn, or its handle is closed or in use by another thread."""


class NumericError(Error, ArithmeticError):
    """A loss, a gradient or a network's output was not finite."""


class SystemCallError(Error, OSError):
    """The operating system refused a file or a thread."""


class FormatError(Error, ValueError):
    """A file is damaged, foreign or newer than this library."""


def error_for(status: int) -> type[Error]:
    """The exception for an RLCORE_ERROR_* value."""
    kinds = (ArgumentError, OutOfMemoryError, OrderError, NumericError, SystemCallError, FormatError)
    return dict[int, type[Error]](enumerate(kinds, start=1)).get(status, Error)
