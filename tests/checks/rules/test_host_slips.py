import pytest

from tests.support.cpp import HOST, KERNEL, function_text, hits_in
from tests.support.rules import hits


@pytest.mark.parametrize(("kind", "count"), [("int", 1), ("uint32_t", 1), ("int64_t", 0), ("bool", 0), ("char", 0)])
def test_only_a_narrow_integer_attribute_is_reported(kind, count):
    assert len(hits_in("attr-width", f"auto p = attrs->GetAttrPointer<{kind}>(0); // GetAttrPointer<int>(1)")) == count


UNUSED = ["int64_t rank = Rank();", "auto status = Run();", "const gert::Shape* shape = Get();", "size_t count;"]
USED = {
    "used": "int64_t rank = Rank(); Use(rank);",
    "under a condition": "int64_t rank = Rank();\n#if 0\nUse(rank);\n#endif",
    "marked": "[[maybe_unused]] int64_t rank = Rank();",
    "an object": "Timer timer = Start();",
    "a guard": "auto held = MakeScopeGuard(Release);",
    "by a macro": "int64_t implied = 1;\n    REPORT();",
    "a member": "struct Pair {\n    int64_t first;\n};",
    "a return": "return value;",
}
MACRO = "#define REPORT() Log(implied)\n"


@pytest.mark.parametrize("line", UNUSED)
def test_an_unused_variable_is_reported(line):
    assert [hit.line for hit in hits_in("unused-variable", f"    {line}")] == [2]


@pytest.mark.parametrize("body", USED.values(), ids=USED)
def test_a_variable_that_may_be_used_is_not(body):
    assert hits_in("unused-variable", f"    {body}", MACRO) == []


@pytest.mark.parametrize(
    ("tiling", "kernel", "count"),
    [
        ("context->SetBlockDim(n);", "AscendC::SyncAll();", 1),
        ("context->SetBlockDim(n); context->SetScheduleMode(1);", "SyncAll();", 0),
        ("context->SetBlockDim(1);", "SyncAll();", 0),
        ("return SharedTiling(context);", "SyncAll();", 0),
        ("context->SetBlockDim(n);", "MySyncAll(); // SyncAll();", 0),
    ],
)
def test_a_barrier_over_all_cores_needs_the_schedule_mode(tiling, kernel, count):
    found = hits("sync-schedule", {HOST: function_text(tiling), KERNEL: function_text(kernel)})
    assert [(hit.path, hit.related[0].path) for hit in set(found)] == [(KERNEL, HOST)] * count
