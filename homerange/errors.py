"""The errors that homerange raises on purpose."""


class InputError(ValueError):
    """A file or an option can't be used. The message gives the cause and the fix."""


class LimitError(InputError):
    """The job is past one of the limits that the manual states."""


class MissingColumn(InputError):
    """A table has no column for something that its reader needs."""


class NoEstimate(InputError):
    """One group has no result. A study records `status` for it and goes on with the rest."""

    def __init__(self, status: str, message: str) -> None:
        super().__init__(status, message)
        self.status = status
        self.message = message

    def __str__(self) -> str:
        return self.message
