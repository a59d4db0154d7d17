"""Reading YAML as people write it: `1e-3` is a number, `no` is text, a repeated key is an error."""

import codecs
import re
from pathlib import Path
from typing import Any

import yaml

from bayesgap.errors import InputError

MAX_BYTES = 1_000_000
MAX_VALUES = 500_000
MAX_DEPTH = 30
DEFAULT_PLACES = ("config.yaml", "config/config.yaml")

_SCALARS = {
    "null": r"~|null|Null|NULL|",
    "bool": r"true|True|TRUE|false|False|FALSE",
    "int": r"[-+]?[0-9][0-9_]*",
    "float": r"[-+]?([0-9][0-9_]*\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?",
    "merge": r"<<",
}


class _Loader(yaml.SafeLoader):
    yaml_implicit_resolvers = {}  # noqa: RUF012 (PyYAML's own class attribute)

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        seen = set()
        for key, _ in node.value:
            if isinstance(key, yaml.ScalarNode):
                if key.value in seen:
                    problem = f"the key {key.value!r} is given twice. Keep one"
                    raise yaml.MarkedYAMLError(problem=problem, problem_mark=key.start_mark)
                seen.add(key.value)
        return super().construct_mapping(node, deep)


for _tag, _pattern in _SCALARS.items():
    _Loader.add_implicit_resolver(f"tag:yaml.org,2002:{_tag}", re.compile(f"(?:{_pattern})$"), None)
# PyYAML would read 010 as octal.
_Loader.add_constructor("tag:yaml.org,2002:int", lambda _, node: int(node.value.replace("_", "")))


def default_config(*folders: Path) -> Path:
    """The config to use when none is named."""
    for path in (folder / place for folder in folders for place in DEFAULT_PLACES):
        if path.is_file():
            return path
    raise InputError(
        f"there is no {' or '.join(DEFAULT_PLACES)} here. Name a config with --configfile, or "
        "start a study with `bayesgap init DIR`."
    )


def read_yaml(path: Path) -> dict[str, Any]:
    """The mapping in a config file."""
    try:
        with path.open("rb") as file:
            raw = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}.") from None
    if len(raw) > MAX_BYTES:
        raise InputError(
            f"{path} is over the limit of {MAX_BYTES:,} bytes. Use a sweep or a table."
        )
    content = parse_yaml(_decode(raw), str(path))
    if not isinstance(content, dict):
        found = "is empty" if content is None else "is not a mapping of keys to values"
        raise InputError(f"{path} {found}. A study needs `name`, `seed` and `experiments`.")
    return content


def parse_yaml(text: str, origin: str) -> Any:
    """The value that `text` spells."""
    try:
        content = yaml.load(text, _Loader)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        problem = error.problem or ""
        if r"'\t'" in problem:
            problem = "YAML does not allow a tab here. Use spaces"
        raise InputError(f"{origin}, line {line}: {problem}.") from None
    except (yaml.YAMLError, ValueError, RecursionError) as error:
        raise InputError(f"{origin} is not readable YAML: {error}") from None
    _check_extent(content, origin)
    return content


def _decode(raw: bytes) -> str:
    if raw.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return raw.decode("utf-16", errors="replace")
    try:
        return raw.decode("utf-8-sig")
    except UnicodeDecodeError:
        return raw.decode("cp1252", errors="replace")


def _check_extent(content: Any, origin: str) -> None:
    """Aliases let a small file stand for a huge or endless value."""
    pending, count = [(content, 0)], 0
    while pending:
        value, depth = pending.pop()
        count += 1
        if count > MAX_VALUES or depth > MAX_DEPTH:
            raise InputError(
                f"{origin} is over the limit of {MAX_VALUES:,} values or {MAX_DEPTH} levels of "
                "nesting. Check its aliases."
            )
        if isinstance(value, dict | list):
            children = value.values() if isinstance(value, dict) else value
            pending.extend((child, depth + 1) for child in children)
