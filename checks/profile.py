"""A library's house style: macro, product and folder names, as one YAML file an area."""

from __future__ import annotations

import hashlib
import os
import re
from collections.abc import Callable, Mapping
from typing import Any, TypeVar, cast

from checks.source.git import SourceError

T = TypeVar("T")


class Profile:
    def __init__(self, areas: Mapping[str, str]) -> None:
        """`areas` maps an area's name to its YAML text, which is parsed on first use."""
        self._areas = dict(areas)
        self._sections: dict[str, dict[str, Any]] = {}
        self._views: dict[object, object] = {}
        self._last_area = ""  # the one to name if a view cannot be built

    @classmethod
    def from_folders(cls, *folders: str | os.PathLike[str]) -> Profile:
        """Read each `AREA.yaml`; a later folder's file replaces an earlier one's."""
        areas = {}
        for folder in folders:
            try:
                for name in sorted(os.listdir(folder)):
                    if name.endswith(".yaml"):
                        with open(os.path.join(folder, name), encoding="utf-8-sig") as file:
                            areas[name.removesuffix(".yaml")] = file.read()
            except (OSError, UnicodeDecodeError) as error:
                raise SourceError(f"cannot read the profile in {folder}: {error}") from None
        return cls(areas)

    def replacing(self, areas: Mapping[str, str]) -> Profile:
        return Profile({**self._areas, **areas})

    def section(self, area: str) -> dict[str, Any]:
        self._last_area = area
        if area not in self._sections:
            self._sections[area] = self._parse(area)
        return self._sections[area]

    def view(self, build: Callable[[Profile], T]) -> T:
        """`build(self)`, computed once: the place for typed tables and compiled patterns."""
        if build not in self._views:
            try:
                self._views[build] = build(self)
            except (KeyError, TypeError, ValueError, AttributeError, re.error) as error:
                fault = f"the key {error} is missing" if isinstance(error, KeyError) else error
                raise SourceError(
                    f"the profile's {self._last_area}.yaml is not in the expected form: {fault}"
                ) from error
        return cast(T, self._views[build])

    def digest(self) -> str:
        return hashlib.sha256(repr(sorted(self._areas.items())).encode()).hexdigest()

    def __reduce__(self) -> tuple[type[Profile], tuple[dict[str, str]]]:
        return Profile, (self._areas,)

    def _parse(self, area: str) -> dict[str, Any]:
        import yaml

        if area not in self._areas:
            raise SourceError(f"the profile has no {area}.yaml")
        try:
            section = yaml.load(self._areas[area], getattr(yaml, "CSafeLoader", yaml.SafeLoader))
        except yaml.YAMLError as error:
            raise SourceError(f"the profile's {area}.yaml is not valid YAML: {' '.join(str(error).split())}") from None
        if not isinstance(section, dict):
            raise SourceError(f"the profile's {area}.yaml must hold a mapping")
        return section
