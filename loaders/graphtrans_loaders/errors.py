"""The exceptions that users see. Each message says what happened, where, and what to do next."""


class GraphtransError(Exception):
    """The root of all our errors; the command line prints it and exits with status 1."""


class InputError(GraphtransError):
    """A file cannot be read as what it should be."""


class UsageError(GraphtransError):
    """The call itself is wrong; the command line exits with status 2."""


def missing_extra(feature: str, extra: str) -> GraphtransError:
    """The error for an optional dependency that is not installed."""
    return GraphtransError(
        f'{feature} needs the {extra} extra. In graphtrans\'s folder, run: pip install ".[{extra}]"'
    )
