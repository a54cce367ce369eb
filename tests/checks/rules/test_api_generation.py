import pytest

from tests.support.rules import hits


def found(mode="aclnn", page=None, root="math/blend"):
    files = {
        f"{root}/CMakeLists.txt": f"set(NAME blend)\nadd_all_modules_sources(OPTYPE ${{NAME}}\n  ACLNNTYPE {mode})\n",
        f"{root}/op_host/blend_def.cpp": "class Blend : public OpDef {};\n",
    }
    return hits("api-generation", files | ({f"{root}/docs/api.md": page} if page else {}))


@pytest.mark.parametrize("page", [None, "aclnnBlendBackwardGetWorkspaceSize(x)\n"])
def test_a_generated_api_without_a_page(page):
    [hit] = found(page=page)
    assert (hit.path, hit.line) == ("math/blend/CMakeLists.txt", 3)
    assert "`aclnnBlend`" in hit.message.en


@pytest.mark.parametrize(
    "case",
    [
        {"page": "aclnnBlendGetWorkspaceSize(x)\n"},
        {"mode": "aclnn_exclude"},
        {"mode": "aclnn_inner"},
        {"mode": "${MODE}"},
        {"root": "experimental/math/blend"},
    ],
)
def test_near_misses(case):
    assert found(**case) == []
