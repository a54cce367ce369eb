"""A result as JSON text and back, with nothing lost: for caches and for handing between processes."""

from __future__ import annotations

import json
from dataclasses import fields
from typing import Any

from checks.findings import ChangedFile, ContractChange, Finding, Related, Result, Skipped


def dump_result(result: Result) -> str:
    return json.dumps(result, default=lambda value: {field.name: getattr(value, field.name) for field in fields(value)})


def load_result(text: str | bytes) -> Result:
    data = json.loads(text)
    return Result(
        findings=tuple(
            Finding(**{**item, "related": tuple(Related(**place) for place in item["related"])})
            for item in data["findings"]
        ),
        skipped=tuple(Skipped(**item) for item in data["skipped"]),
        files=tuple(ChangedFile(**_frozen(item)) for item in data["files"]),
        contract_changes=tuple(ContractChange(**_frozen(item)) for item in data["contract_changes"]),
    )


def _frozen(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _frozen(item) for key, item in value.items()}
    return tuple(_frozen(item) for item in value) if isinstance(value, list) else value
