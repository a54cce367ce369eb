"""The kinds of value that settings take, each with the spellings that people use for it."""

from __future__ import annotations

import re
from typing import Annotated, Any, Literal, TypeVar

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, model_validator

from checks.findings import Severity

T = TypeVar("T")


class Section(BaseModel):
    model_config = ConfigDict(
        frozen=True, extra="forbid", populate_by_name=True, alias_generator=lambda name: name.replace("_", "-")
    )

    @model_validator(mode="before")
    @classmethod
    def _drop_empty_keys(cls, data: Any) -> Any:
        """A key with nothing after it is not set, unless nothing is one of its values."""
        if not isinstance(data, dict):
            return data
        fields = cls.model_fields
        return {
            key: value
            for key, value in data.items()
            if value is not None or (field := fields.get(key.replace("-", "_"))) is None or field.default is None
        }


def clean_login(text: str) -> str:
    login = text.strip().removeprefix("@")
    if not re.fullmatch(r"\w[\w.-]*(\[bot\])?", login, re.ASCII):
        raise ValueError(f"'{text}' is not a login; write several as a list, such as [ada, bo]")
    return login


def clean_path(text: str) -> str:
    """A path or glob from the repository's root, with `/` between its parts and at neither end."""
    parts = [part for part in text.strip().replace("\\", "/").split("/") if part not in ("", ".")]
    if not text.strip() or ".." in parts:
        raise ValueError(f"'{text}' is not a path inside the repository")
    return "/".join(parts) or "**"


def _word(text: str) -> str:
    if not text.strip():
        raise ValueError("must not be empty")
    return text.strip()


def _repo_name(text: str) -> str:
    if not re.fullmatch(r"\w[\w.-]*(/(?!\.\.?(/|$))[\w.-]+)+", text):
        raise ValueError(f"'{text}' is not a repository's ORG/NAME")
    return text


def _web_address(text: str) -> str:
    if not re.fullmatch(r"https?://[^\s/]+\S*", text):
        raise ValueError("must be an http:// or https:// address")
    return text


def _family(text: str) -> str:
    if not re.fullmatch(r"[a-z][a-z0-9-]*", text):
        raise ValueError(f"'{text}' cannot name a command; use lower-case letters, digits and -")
    return text


def _level(value: Any) -> Any:
    if value is None:
        return None
    word = str(value).lower()
    if word in ("on", "true", "yes"):
        return "on"
    return "off" if word in ("off", "false", "no", "none") else word.upper()


Many = Annotated[tuple[T, ...], BeforeValidator(lambda value: [value] if isinstance(value, str) else value)]
AnyCase = Annotated[T, BeforeValidator(lambda value: value.lower() if isinstance(value, str) else value)]
Days = Annotated[int, Field(ge=1, le=36500)]
DaysOrNever = Annotated[int, Field(ge=0, le=36500)]
Word = Annotated[str, AfterValidator(_word)]
Login = Annotated[str, AfterValidator(clean_login)]
RepoPath = Annotated[str, AfterValidator(clean_path)]
RepoName = Annotated[str, AfterValidator(_repo_name)]
WebAddress = Annotated[str, AfterValidator(_web_address)]
LabelFamily = Annotated[str, AfterValidator(_family)]
RuleLevel = Annotated[Literal["on", "off", "P0", "P1", "P2", "P3"], BeforeValidator(_level)]
Threshold = Annotated[Severity | None, BeforeValidator(lambda value: None if _level(value) == "off" else _level(value))]
