"""The profile's account of how code reaches and tests a parameter."""

from __future__ import annotations

import re

from checks.profile import Profile


class Idioms:
    def __init__(self, profile: Profile) -> None:
        section = profile.section("contract")
        code = section["code"]
        self.shape_entries = frozenset(code["shape-entries"])
        self.tiling_entries = frozenset(code["tiling-entries"])
        self.entry = re.compile(rf"{code['entry-macros']}\s*\(\s*(\w+)\s*\)([^;]*)".encode())
        self.shape_context: str = code["shape-context"]
        self.tiling_context: str = code["tiling-context"]
        self.constants: dict[str, int] = code["constants"]
        self.tiling_run: str = code["tiling-run"]
        self.tiling_steps: list[str] = code["tiling-steps"]
        self.tiling_fits: str = code["tiling-fits"]
        self.tiling_registry: str = code["tiling-registry"]
        self.registration = re.compile(rf"^\s*{code['tiling-registration']}\s*\([^,;]*,\s*(\w+)".encode(), re.M)
        self.by_position = re.compile(code["by-position"])
        self.input_count = frozenset(code["input-count"])
        self.shape_of = frozenset(code["shape-of"])
        self.host_shape_of = frozenset(code["host-shape-of"])
        self.rank_of = frozenset(code["rank-of"])
        self.dtype_of = frozenset(code["dtype-of"])
        self.scalar_tests = frozenset(code["scalar-tests"])
        self.scalar_as_vector = frozenset(code["scalar-as-vector"])
        self.conversions = frozenset(code["conversions"])
        self.membership = frozenset(code["membership"])
        self.cast_tests = frozenset(code["cast-tests"])
        self.promotion = frozenset(code["promotion"])
        self.unusual_input = frozenset(code["unusual-input"])
        self.launch_scope: str = code["launch-scope"]
        self.ignored_calls = re.compile(code["ignored-calls"])
        self.checking_calls = re.compile(code["checking-calls"])

        self.product_tests = {name: frozenset(products) for name, products in section["product-tests"].items()}
        self.platform_queries: dict[str, str] = {}
        self.enumerators: dict[str, int] = {}
        for kind, platform in section["platform"].items():
            self.platform_queries.update(dict.fromkeys(platform["queries"], kind))
            for position, names in enumerate(platform["order"]):
                self.enumerators.update(dict.fromkeys([names] if isinstance(names, str) else names, position))

        words = [*self.rank_of, *self.dtype_of, *self.platform_queries, *self.product_tests, code["by-position"]]
        words += [self.tiling_run, self.tiling_registry, self.launch_scope.rstrip(":"), code["telling-names"]]
        self._telling = re.compile("|".join(words))
        self._words: dict[bytes, bool] = {}

    def registers(self, source: bytes, tiling: bool) -> bool:
        return any(
            f".{method}(".encode() in source for method in (self.tiling_entries if tiling else self.shape_entries)
        )

    def is_telling(self, word: bytes) -> bool:
        """Code without such a word, that calls none which has one, says nothing about the contract."""
        if word not in self._words:
            self._words[word] = self._telling.fullmatch(word.decode()) is not None
        return self._words[word]
