"""What an operator's CMake files tell the build about it."""

from __future__ import annotations

from typing import NamedTuple

from checks.context import Context, fact
from checks.cpp.lazy import lazy_pattern
from checks.project.cmake import Command, Word, commands_of

_VARIABLE = lazy_pattern(r"\$\{(\w+)\}")
# Variables multiply the words. A real file has a few calls of some tens of words.
_MAX_CALLS = 20
_MAX_WORDS = 200


class Module(NamedTuple):
    """One call that adds an operator's sources, with the variables of its own file filled in."""

    path: str
    call: Command

    def values(self, context: Context, key: str) -> list[Word]:
        """The values of one of the profile's `module-keywords`."""
        return self.call.after(context.profile.section("build")["module-keywords"][key])

    def takes(self, context: Context, key: str) -> bool:
        """Whether the repository's definition of the call knows that keyword."""
        section = context.profile.section("build")
        path, inside = section["module-definitions"], False
        for command in commands_of(context, path) if context.read(path) else ():
            if command.name in ("function", "macro"):
                inside = any(word.text == self.call.name for word in command.words[:1])
            elif inside and any(word.text == section["module-keywords"][key] for word in command.words):
                return True
        return False


@fact
def modules(context: Context, operator: str) -> list[Module]:
    section = context.profile.section("build")
    found: list[Module] = []
    for path in (f"{operator}/{name}" for name in section["module-files"]):
        commands = commands_of(context, path) if context.read(path) else []
        calls = [command for command in commands if command.name in section["module-commands"]]
        found += [Module(path, call) for call in _expanded(calls[:_MAX_CALLS], commands)]
        if found and all(command.name != "add_subdirectory" for command in commands):
            break  # the build never reads the files below this one
    return found


def _expanded(calls: list[Command], commands: list[Command]) -> list[Command]:
    """A variable that the file sets just once, and changes in no other way, gives way to its words."""
    values: dict[str, tuple[Word, ...] | None] = {}
    for command in commands:
        if command.name == "set" and command.words:
            name = command.words[0].text
            values[name] = None if name in values else command.words[1:_MAX_WORDS]
        elif command.name == "list" and len(command.words) > 1:
            values[command.words[1].text] = None

    def filled(word: Word) -> tuple[Word, ...]:
        variable = _VARIABLE.fullmatch(word.text)
        return (variable and values.get(variable[1])) or (word,)

    return [
        one._replace(words=tuple(part for word in one.words[:_MAX_WORDS] for part in filled(word))) for one in calls
    ]
