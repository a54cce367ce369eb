import pytest

from checks.cpp.wording import only_reworded
from tests.support.rules import context_of

CODE = """\
#define LIMIT 8
bool Check(Context* c)
{
    OP_CHECK_IF(Rank(c, "x") > LIMIT, OP_LOGE(c, "bad (rank"), return false); // why
    OP_LOGE_IF(Count(c) > 2, false, c, "too many");
    OP_CHECK(Fits(c), OP_LOGE(ACLNN_ERR_PARAM_INVALID, "no fit"), return false);
    return true;
}
"""


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ('OP_LOGE(c, "bad (rank")', 'OP_LOGE_FOR_INVALID_SHAPEDIM(c, "x", Text(Rank(c)), "8")', True),
        ("// why", "/* another reason */", True),
        (", return false); //", ",\n        return false); //", True),
        ("> LIMIT", ">= LIMIT", False),
        ("LIMIT 8", "LIMIT 6", False),
        ('"x"', '"y"', False),
        ('"x"', '" x"', False),
        ('OP_LOGE(c, "bad', 'OP_LOGD(c, "bad', False),
        ("Count(c) > 2", "Count(c) > 3", False),
        ("ACLNN_ERR_PARAM_INVALID", "ACLNN_ERR_INNER", False),
        ("    OP_CHECK(Fits", "    // OP_CHECK(Fits", False),
        ("// why", "// opbot: ignore[doc-rank] why", False),
    ],
)
def test_a_change_of_wording_is_told_from_a_change_of_behaviour(old, new, expected):
    assert old in CODE
    before, after = (context_of({"a.cpp": text}) for text in (CODE, CODE.replace(old, new)))
    assert only_reworded(before, after, "a.cpp") == expected
