"""What the library's failures and warnings become."""


class Error(Exception):
    """Any failure. Its one line names the file or option, the value and what was expected."""


class OptionError(Error, ValueError):
    """An unknown option, or a value that it cannot take."""


class InputError(Error):
    """Data that cannot be read, or that does not fit the scene."""


class OutputError(Error, OSError):
    """A file that cannot be written."""


class OutOfMemoryError(Error, MemoryError):
    """Memory that cannot be had."""


class DeviceError(Error):
    """A device that is missing, lost or unfit."""


class SceneWarning(UserWarning):
    """Something in a scene that may not be what was meant."""
