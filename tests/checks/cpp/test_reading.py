import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from checks.context import Skip
from checks.cpp import masking
from checks.cpp.expr import negate
from checks.cpp.file import cpp_file
from checks.cpp.guards import guards
from checks.cpp.syntax import parse_expression
from tests.support.cpp import HOST, function_of, function_text
from tests.support.rules import context_of

PIECES = [*"(){};,\"'\\\n #", "//", "/*", "*/", "return ", "CHECK(", "PRIu64", "__gm__ ", "float", 'R"(', "if A ", "维"]


def file_of(text, **headers):
    files = {HOST: text} | {f"math/blend/op_host/{name}.h": content for name, content in headers.items()}
    return cpp_file(context_of(files), HOST)


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=25))
def test_masking_keeps_every_offset(pieces):
    source = "".join(pieces).encode()
    assert len(masking.mask_further(masking.mask(masking.blank_literals(source)))) == len(source)


def test_functions_are_found_in_every_kind_of_scope():
    file = file_of("""
#ifdef __cplusplus
extern "C" {
#endif
namespace a::b {
static const int SIZES[] = {1, 2};
struct Plan : public Base<int> {
    Plan(int n) : Base(n), sizes_{n}, name_("}") {}
    auto Size() const -> size_t { return 1; }
};
template <class T>
bool Tiling<T>::Fits(const std::map<int, T>& all, T* one, int limit = Top(1, 2)) { return '{'; }
#if WIDE
void Run(long n) {
#else
void Run(int n) {
#endif
}
}
#ifdef __cplusplus
}
#endif
""")
    assert [(f.owner, f.name, [p.name for p in f.parameters]) for f in file.functions] == [
        ("Plan", "Plan", ["n"]),
        ("Plan", "Size", []),
        ("Tiling", "Fits", ["all", "one", "limit"]),
        ("", "Run", ["n"]),
    ]


@pytest.mark.parametrize(
    "body",
    [
        'OP_CHECK_IF(n, OP_LOGE(context, "%" PRIu64, n), return);',
        "OP_CHECK_IF(n, , return false;);",
        'OP_CHECK_IF(n, std::string why = "n"; Log(why), return false);',
        "OP_CHECK_IF(n, Log(), { return false; });",
        "CASE(DT_FLOAT, float, n)\nCASE(DT_INT8, int8_t, n)\nint* p = Get();",
        "__VEC_SCOPE__ { queue.template Free(x); }",
        'auto text = R"x(")x"; int big = 1\'000;',
    ],
)
def test_macro_heavy_code_parses(body):
    assert function_of(body).parses


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("int f() {\n{", "line 1, a { is never closed"),
        ("\n}", "line 2, a } closes"),
        ("void f()" + "{" * 500 + "}" * 500, "deep"),
    ],
)
def test_a_file_whose_structure_cannot_be_read_is_skipped(text, cause):
    with pytest.raises(Skip) as skip:
        _ = file_of(text).functions
    assert cause in skip.value.reason.en


@pytest.mark.parametrize(
    "body",
    [
        "if (n) = = ;",
        "if (" + "(" * 300 + "n" + ")" * 300 + ") return 1;",
        "if (n) n++;" * 2001,
        "if (n" + " || n" * 900 + ") return 1;",
    ],
    ids=["garbage", "deep", "long", "chained"],
)
def test_a_function_that_does_not_parse_is_skipped_and_spares_the_others(body):
    file = file_of(function_text(body) + "int Other(int n) { if (n) return 1; }")
    assert [len(list(guards(function))) for function in file.functions] == [0, 1]
    assert file.context.skipped[HOST].en.startswith("Check does not parse")


@pytest.mark.parametrize("debris", ["int g(int n;", "<<<<<<< ours", "@@ -1 +1 @@"])
def test_debris_that_no_rule_asks_about_is_still_reported(debris):
    file = file_of(f"int f() {{ return 1; }}\n{debris}\n")
    assert len(file.functions) == 1
    assert "line 2" in file.context.skipped[HOST].en


@pytest.mark.parametrize(
    ("one", "other"),
    [("(this->a)->b()", "a.b()"), ("static_cast<int>(n) > 0x10U", "unlikely(n > 16)"), ('"a" "b"', '"ab"')],
)
def test_two_spellings_are_one_expression(one, other):
    assert parse_expression(one) == parse_expression(other) is not None


def test_negation_is_pushed_inwards():
    assert negate(parse_expression("a < b && !(c == true)")) == parse_expression("a >= b || c")


@pytest.mark.parametrize(
    ("body", "condition", "rejects"),
    [
        ("OP_CHECK_IF(n > 8, Log(), return ge::GRAPH_FAILED);", "n > 8", True),
        ("OP_CHECK(n <= 8, Log(), return false);", "n > 8", True),
        ("CHECK_RET(Fits(n), ACLNN_ERR_PARAM_INVALID);", "!Fits(n)", True),
        ("OP_CHECK_MAX_DIM(x, 8, return false);", "x->GetViewShape().GetDimNum() > 8", True),
        ('OP_CHECK_IF(n == 0, OP_LOGD(context, "empty"), return true);', "n == 0", False),
        ('if (n) { OP_LOGE(context, "bad"); return code; }', "n", True),
        ("if (n) { n = 1; }", "n", False),
    ],
)
def test_a_guard_says_when_its_action_runs(body, condition, rejects):
    [guard] = guards(function_of(body))
    assert (guard.condition, guard.rejects) == (parse_expression(condition), rejects)


def test_a_header_may_turn_a_macro_round():
    header = "#define OP_CHECK(c, log, ret) \\\n  do { if (c) { log; ret; } } while (0)\n"
    file = file_of('#include "util.h"\n' + function_text("OP_CHECK(n > 8, Log(), return false);"), util=header)
    [guard] = guards(file.functions[0])
    assert guard.condition == parse_expression("n > 8")


def test_constants_are_followed_into_headers():
    file = file_of(
        '#include "a.h"\nvoid f() { const int TOP = 1; }\n',
        a='#include "b.h"\nstatic constexpr size_t TOP = BASE + TWO;\n'
        "#if X\n#define EITHER 1\n#else\n#define EITHER 2\n#endif",
        b='#include "a.h"\n#define BASE (6U) // axes\nenum class Axis { ONE = 1, TWO };',
    )
    assert file.integer(parse_expression("TOP")) == 8
    assert file.integer(parse_expression("TOP"), at=file.functions[0].end - 1) == 1
    assert file.integer(parse_expression("EITHER")) is None


@pytest.mark.parametrize(
    ("body", "value"),
    [
        ("auto v = x.Rank(); auto w = v;", "x.Rank()"),
        ("int w = 1; if (flag) { w = 2; }", "w"),
        ("int w = 0; Read(w);", "w"),
        ("int w = 1; { int w = 2; }", "1"),
    ],
)
def test_a_local_is_resolved_only_where_one_assignment_settles_it(body, value):
    function = function_of(body)
    assert function.resolve(parse_expression("w"), function.end - 1) == parse_expression(value)
