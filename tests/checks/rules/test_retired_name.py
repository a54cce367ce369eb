import pytest

from tests.support.rules import hits

KERNEL = "norm/blend/op_kernel/arch35/blend.h"

RETIRED = {
    "twice on a line": ("__local_mem__ T* p = (__local_mem__ T*)q;", "__ubuf__ T* p = (__ubuf__ T*)q;"),
    "qualified": ("AscendC::Reg::CompareScalar<T>(m, a, 1);", "AscendC::Reg::Compares<T>(m, a, 1);"),
    "unqualified": ("MaskAnd(a, b, c); // 掩码", "And(a, b, c); // 掩码"),
    "enumeration": ("Reduce<ReduceType::SUM>(a, b);", "Reduce<AscendC::Reg::ReduceType::SUM>(a, b);"),
    "two could fit": ("Reg::DataCopy(a, b);", None),
    "part of a name": ("RunArch32();", None),
}
CURRENT = {
    "memory API": "DataCopy(a, b, n); AscendC::ReduceSum(a, b, c, n);",
    "comment and string": 'Log("__local_mem__"); // __local_mem__',
    "longer name": "Reg::DataCopyPad(a); MyMaskAnd(a);",
    "already qualified": "Reduce<Reg::ReduceType::SUM>(a, b);",
    "own function": "void MaskAnd(int a); MaskAnd(1);",
    "a member": "helper.MaskAnd(a);",
    "another architecture": "IsAArch32();",
    "a family that keeps the namespace": "MicroAPI::Add(a, b);",
}


def check(line, path=KERNEL):
    return hits("retired-name", {path: f"using namespace AscendC::Reg;\n{line}\n"})


@pytest.mark.parametrize(("line", "suggestion"), RETIRED.values(), ids=RETIRED)
def test_a_retired_name_is_reported_and_rewritten_where_one_fits(line, suggestion):
    assert [(hit.line, hit.suggestion) for hit in check(line)] == [(2, suggestion)]


@pytest.mark.parametrize("line", CURRENT.values(), ids=CURRENT)
def test_other_names_are_not(line):
    assert check(line) == []


def test_a_migration_holds_on_its_own_paths_only():
    assert check("MultiCopyParams<T, 2> p;", "norm/blend/op_kernel/arch22/blend.h") == []
    assert len(check("__local_mem__ T* p;", "norm/blend/op_kernel/blend.cpp")) == 1
    assert len(check("MicroAPI::Add(a, b);", "math/blend/op_kernel/arch35/blend.h")) == 1
