"""Users' code, named as `module:Name`: in a file beside the config, or in an installed package."""

import re
import sys
import threading
from functools import cache, reduce
from importlib import import_module
from pathlib import Path
from typing import Any

from bayesgap.errors import InputError

_IMPORTING = threading.RLock()


def is_reference(value: object) -> bool:
    """Whether `value` has the form `module:Name`."""
    return isinstance(value, str) and re.fullmatch(r"\w[\w.]*:\w[\w.]*", value) is not None


@cache
def load(reference: str, folder: Path) -> Any:
    """The object that `reference` names, looked for in `folder` first."""
    if not is_reference(reference):
        raise InputError(f"{reference!r} should have the form module:Name, as in sklearn.svm:SVC.")
    module, name = reference.split(":")
    with _IMPORTING:
        # Bytecode is matched by size and whole seconds, and so can outlive a quick edit.
        before, sys.dont_write_bytecode = sys.dont_write_bytecode, True
        sys.path.insert(0, str(folder))
        try:
            loaded = import_module(module)
        except ModuleNotFoundError as error:
            raise InputError(
                f"{reference}: there is no module {error.name!r}. Install it, or put its .py file "
                "beside the config."
            ) from None
        except (Exception, SystemExit) as error:
            raise InputError(f"{reference}: importing {module} raised {cause(error)}") from None
        finally:
            sys.dont_write_bytecode = before
            sys.path.remove(str(folder))
            if str(folder) not in sys.path:
                sys.path.append(str(folder))  # for what the module imports later
    try:
        return reduce(getattr, name.split("."), loaded)
    except AttributeError:
        origin = getattr(loaded, "__file__", None) or module
        raise InputError(f"{reference}: {origin} defines no {name!r}.") from None


def cause(error: BaseException) -> str:
    """An exception on one line, without the addresses that differ from run to run."""
    message = re.sub(r" at 0x[0-9a-f]+", "", " ".join(str(error).split()))
    return f"{type(error).__name__}: {message}"[:300]
