"""Errors that are the user's to mend end a command with one message, and no traceback."""

import errno
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from bayesgap.errors import InputError


@contextmanager
def explained() -> Iterator[None]:
    try:
        yield
    except InputError as error:
        message = str(error)
    except MemoryError:
        message = "out of memory. Use fewer cores or smaller samples; finished work is kept."
    except KeyboardInterrupt:
        message = "interrupted. The same command resumes."
    except OSError as error:
        message = f"{error.strerror or error}{f': {error.filename}' if error.filename else ''}."
        if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            message += " Free some space and run the same command; finished work is kept."
    else:
        return
    print(f"bayesgap: {message}", file=sys.stderr)
    raise SystemExit(1)
