"""A JSON configuration or a Python script does not parse, or the script uses a name that nothing defines.

Configurations and the scripts that make test data are read only by some builds, and their failure is often swallowed.
Nothing is run. JSON with one object on each line is accepted. A script with `import *` is checked for its syntax alone.

## Bad

```json
{"name": "Blend", "auto_sync": true, }
```

## Good

```json
{"name": "Blend", "auto_sync": true}
```
"""

from __future__ import annotations

import ast
import builtins
import json
import re
import symtable
import warnings
from collections.abc import Iterator

from checks.context import Context
from checks.layout import Place
from checks.rule import FileRule, Hit
from checks.rules._text import limited, quote_text
from checks.text import Text

_MAKES_NAMES = re.compile(r"import\s+\*|\b(?:globals|locals|exec)\(|\bNameError\b")
_BUILT_IN = frozenset(dir(builtins))


class FileSyntax(FileRule):
    id = "file-syntax"
    severity = "P2"
    title = Text("A configuration or script is broken", "配置文件或脚本有语法错误")

    def examines(self, place: Place) -> bool:
        # A folder with a leading dot holds the settings of tools, which allow comments in JSON.
        is_configuration = place.name.endswith(".json") and place.layer != "tests"
        return (is_configuration or place.name.endswith(".py")) and "/." not in f"/{place.path}"

    @limited
    def check(self, context: Context, place: Place) -> Iterator[Hit]:
        text = context.require(place.path).decode()
        yield from _check_json(place, text) if place.name.endswith(".json") else _check_python(place, text)


def _unparsed(place: Place, text: str, line: int | None, cause: str) -> Hit:
    cause = quote_text(cause)
    message = Text(f"This file does not parse: {cause}. Correct it.", f"该文件无法解析：{cause}。请更正。")
    return Hit(place.path, max(1, min(line or 1, text.count("\n"))), message, key="syntax")


def _check_json(place: Place, text: str) -> Iterator[Hit]:
    try:
        json.loads(text)
    except json.JSONDecodeError as error:
        if text.strip() and not (error.msg == "Extra data" and error.lineno == 2):
            yield _unparsed(place, text, error.lineno, error.msg)
    except ValueError:
        return  # a number too long for Python, which is valid JSON


def _check_python(place: Place, text: str) -> Iterator[Hit]:
    try:
        with warnings.catch_warnings(action="ignore"):
            module = symtable.symtable(text, "", "exec")
    except SyntaxError as error:
        yield _unparsed(place, text, error.lineno, error.msg)
        return
    except (ValueError, MemoryError):  # the parser's own limits
        return
    undefined = _undefined(module)
    if not undefined or _MAKES_NAMES.search(text):
        return
    with warnings.catch_warnings(action="ignore"):
        tree = ast.parse(text)
    for name, first in undefined.items():
        uses = (node.lineno for node in ast.walk(tree) if isinstance(node, ast.Name) and node.id == name)
        line = min((at for at in uses if at >= first), default=max(first, 1))
        message = Text(
            f"Nothing defines {quote_text(name)}, so this raises `NameError`. Define or import it, or correct it.",
            f"{quote_text(name)} 未定义，运行到此处会抛出 `NameError`。请定义或导入它，或更正名称。",
        )
        yield Hit(place.path, line, message)


def _undefined(module: symtable.SymbolTable) -> dict[str, int]:
    """Each global name that is read and never bound, with the line of the first scope that reads it."""
    scopes, bound = [module], set(_BUILT_IN)
    read: dict[str, int] = {}
    for scope in scopes:
        scopes += scope.get_children()
        for symbol in scope.get_symbols():
            if scope is not module and not symbol.is_global():
                continue
            if symbol.is_assigned() or symbol.is_imported() or symbol.is_parameter():
                bound.add(symbol.get_name())
            elif symbol.is_referenced():
                read.setdefault(symbol.get_name(), scope.get_lineno())
    return {name: line for name, line in read.items() if name not in bound and not name.startswith("__")}
