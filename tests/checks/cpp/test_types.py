import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from checks.context import Skip
from checks.cpp.comparisons import comparisons_in
from checks.cpp.types import types_in
from tests.support.cpp import HOST
from tests.support.rules import context_of

HEADER = """
constexpr uint32_t LIMIT = 8;
struct Plan { uint16_t rows; struct { float hidden; } inner; };
class Base { protected: uint64_t cores_ = 0; };
class Tiling : public Base { Plan plan_; int32_t Rank() const; int64_t Either(int a); size_t Either(); };
"""
TYPES = {
    "axis": "int64_t",
    "rank": "size_t",
    "gone": "",
    "LIMIT": "uint32_t",
    "cores_": "uint64_t",
    "this->plan_.rows": "uint16_t",
    "plan_.hidden": "",
    "plan_.rows * plan_.rows": "int",
    "(axis + 1) * LIMIT": "int64_t",
    "axis - rank": "size_t",
    "axis * 0.5f": "float",
    "Rank()": "int32_t",
    "Either()": "",
    "sizes[axis]": "uint8_t",
    "x->GetViewShape()[0]": "int64_t",
    "*attrs->GetAttrPointer<float>(0)": "float",
    "static_cast<uint32_t>(Unknown(axis))": "uint32_t",
    "(int)axis": "int",
    "std::min(axis, x->GetDim(0))": "int64_t",
    "std::min(axis, rank)": "",
    "axis > 0 ? axis : rank": "",
    "other.axis": "",
    "itself": "",
}


def context_with(statement):
    text = f"""#include "plan.h"
void Tiling::Run(int64_t axis, const std::vector<uint8_t>& sizes) {{
    auto rank = x->GetDimNum();
    auto itself = itself + 1;
    for (uint8_t axis = 0; axis != 2; ++axis) {{ int gone = 0; }}
    {statement};
}}
"""
    return context_of({HOST: text, f"{HOST.rpartition('/')[0]}/plan.h": HEADER})


@pytest.mark.parametrize(("expression", "expected"), TYPES.items())
def test_an_expression_has_its_declared_type_or_none(expression, expected):
    types = types_in(context_with(f"Use({expression})"), HOST)
    start = types.file.source.code.index(b"Use(") + 4
    assert types.of(start, start + len(expression)).decode() == expected


@pytest.mark.parametrize(
    ("statement", "expected"),
    [
        ("return axis + 1 < x->GetDimNum()", [("axis + 1", "<", "x->GetDimNum()")]),
        ("bool b = static_cast<int>(axis) >= rank && ok", [("static_cast<int>(axis)", ">=", "rank")]),
        ("Use(ok || sizes[0] != (rank))", [("sizes[0]", "!=", "(rank)")]),
        ("Use(1 << axis < rank)", []),
        ("Use(axis < rank << 1)", []),
        ("Use(!axis == rank)", []),
        ("Use(rank > 2, rank != 0, rank < 0, axis < 2U)", [("rank", "<", "0"), ("axis", "<", "2U")]),
    ],
)
def test_a_comparison_has_its_whole_sides_or_is_left_out(statement, expected):
    found = comparisons_in(context_with(statement), HOST)
    assert [(each.left.text, each.operator, each.right.text) for each in found] == expected


TOKENS = [
    "axis",
    "rank",
    "auto",
    "int64_t",
    "const",
    "struct",
    "static_cast<int>",
    "std::min",
    "1",
    "(",
    ")",
    "[",
    "]",
    "{",
    "}",
    ";",
    ",",
    ".",
    "->",
    "*",
    "-",
    "=",
    "<",
    "==",
    ":",
]


@settings(derandomize=True, max_examples=150, deadline=None, database=None)
@given(st.lists(st.sampled_from(TOKENS), max_size=25))
def test_any_text_gives_comparisons_inside_it_or_is_skipped(tokens):
    try:
        found = comparisons_in(context_with(" ".join(tokens)), HOST)
    except Skip:
        assert tokens.count("{") or tokens.count("}")
    else:
        assert all(each.left.start < each.at < each.right.end for each in found)
