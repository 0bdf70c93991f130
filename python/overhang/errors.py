"""What the library raises. Each has the message that the command line prints."""


class Error(Exception):
    """Any failure of Overhang's."""


class InvalidError(Error, ValueError):
    """A setting or an argument is unknown or out of range."""


class FileError(Error, OSError):
    """A file could not be read, understood or written."""


class GpuError(Error, RuntimeError):
    """There is no usable adapter, or the device failed."""
