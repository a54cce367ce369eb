"""Reads an API description, and finds where a request or a reply departs from it."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml

Json = dict[str, Any]
_FORM, _JSON = "application/x-www-form-urlencoded", "application/json"
_TYPES: dict[str, Any] = {
    "string": str,
    "integer": int,
    "number": (int, float),
    "boolean": bool,
    "array": list,
    "object": dict,
    "null": type(None),
}


@dataclass(frozen=True)
class Exchange:
    method: str
    path: str
    query: Mapping[str, str]
    body: Any
    form: bool
    status: int
    reply: Any


class Spec:
    """OpenAPI 3, Swagger 2, or a folder of Markdown pages that each end in one operation."""

    def __init__(self, source: Path) -> None:
        if source.is_dir():
            self._document: Json = {"paths": {}}
            for page in sorted(source.rglob("*.md")):
                blocks = re.findall(r"```json\n(.*?)\n```", page.read_text(encoding="utf-8"), re.DOTALL)
                if blocks and '"operationId"' in blocks[-1]:
                    operation = json.loads(blocks[-1])
                    self._document["paths"].setdefault(operation["path"], {})[operation["method"].lower()] = operation
        else:
            text = source.read_text(encoding="utf-8")
            self._document = json.loads(text) if source.suffix == ".json" else yaml.safe_load(text)
        self._paths = {re.sub(r"^(/api)?/v5", "", path): item for path, item in self._document["paths"].items()}

    def operation(self, method: str, path: str) -> Json | None:
        fitting = [
            template
            for template, item in self._paths.items()
            if method.lower() in item and re.fullmatch(re.sub(r"\{[^/]+\}", "[^/]+", template), path)
        ]
        if not fitting:
            return None
        item = self._paths[min(fitting, key=lambda template: template.count("{"))]
        operation: Json = item[method.lower()]
        return operation | {"parameters": [*item.get("parameters", ()), *operation.get("parameters", ())]}

    def request_faults(self, operation: Json, exchange: Exchange) -> Iterator[str]:
        parameters = [self._resolved(parameter) for parameter in operation["parameters"]]
        # The token goes in a header, never in the address.
        query = {each["name"]: each for each in parameters if each["in"] == "query" and each["name"] != "access_token"}
        yield from (
            f"query.{name} is missing" for name in query if query[name].get("required") and name not in exchange.query
        )
        for name, value in exchange.query.items():
            if name not in query:
                yield f"query.{name} is not declared"
                continue
            schema = self._resolved(query[name].get("schema", query[name]))
            typed = int(value) if schema.get("type") == "integer" and value.isdecimal() else value
            yield from self._faults(typed, schema, f"query.{name}", whole=True)
        bodies = dict(self._resolved(operation.get("requestBody", {})).get("content", {}))
        if swagger_body := next((each for each in parameters if each["in"] == "body"), None):
            bodies[_JSON] = swagger_body
        if exchange.body is not None:
            kind = _FORM if exchange.form else _JSON
            if kind in bodies:
                yield from self._faults(exchange.body, bodies[kind]["schema"], "body", whole=True)
            else:
                yield f"a body of {kind} is not declared"

    def reply_faults(self, operation: Json, exchange: Exchange) -> Iterator[str]:
        """A stand-in sends only the fields that matter, so a field may be absent but not unknown or mistyped."""
        if exchange.status < 300 and exchange.reply is not None:
            if schema := self._success(operation).get("schema"):
                if isinstance(exchange.reply, list) and "properties" in self._resolved(schema):
                    yield "reply[] is described as one object"
                    schema = {"items": schema}
                yield from self._faults(exchange.reply, schema, "reply", whole=False)
            else:
                yield "reply is not described"

    def examples(self, path: str) -> list[Any]:
        operation = self.operation("GET", path)
        content = self._success(operation) if operation else {}
        listed = [self._resolved(example).get("value") for example in content.get("examples", {}).values()]
        found: list[Any] = [
            example for example in (content.get("example"), *listed) if isinstance(example, dict | list)
        ]
        return [self._resolved(example)["value"] if "$ref" in example else example for example in found]

    def _success(self, operation: Json) -> Json:
        answers = [self._resolved(answer) for code, answer in operation["responses"].items() if str(code)[0] == "2"]
        content: Json = answers[0].get("content", {}).get(_JSON, answers[0]) if answers else {}
        return content

    def _resolved(self, node: Json) -> Json:
        while "$ref" in node:
            steps, node = node["$ref"].split("/")[1:], self._document
            for step in steps:
                node = node[step]
        return node

    def _faults(self, value: Any, schema: Json, place: str, *, whole: bool) -> list[str]:
        schema = self._resolved(schema)
        for part in map(self._resolved, schema.get("allOf", ())):
            schema = schema | part | {"properties": schema.get("properties", {}) | part.get("properties", {})}
        if value is None and (schema.get("nullable") or not whole):
            return []
        if "properties" not in schema and (choices := schema.get("oneOf") or schema.get("anyOf")):
            return min((self._faults(value, choice, place, whole=whole) for choice in choices), key=len)
        kinds = schema.get("type") or list(_TYPES)
        if not any(isinstance(value, _TYPES[kind]) for kind in ([kinds] if isinstance(kinds, str) else kinds)):
            return [f"{place} is not of type {kinds}"]
        if value not in schema.get("enum", [value]):
            return [f"{place} is not one of {schema['enum']}"]
        if isinstance(value, list):
            return [
                fault for item in value for fault in self._faults(item, schema.get("items", {}), place, whole=whole)
            ]
        if not isinstance(value, dict) or "properties" not in schema:
            return []
        faults = [f"{place}.{name} is missing" for name in schema.get("required", ()) if whole and name not in value]
        for name, item in value.items():
            if name in schema["properties"]:
                faults += self._faults(item, schema["properties"][name], f"{place}.{name}", whole=whole)
            elif not schema.get("additionalProperties"):
                faults.append(f"{place}.{name} is not declared")
        return faults
