import re

import pytest

from checks.cpp.lazy import lazy_pattern


def test_a_lazy_pattern_matches_with_its_flags():
    assert lazy_pattern(rb"a.b", re.DOTALL).findall(b"a\nb") == [b"a\nb"]


def test_it_is_compiled_on_first_use():
    broken = lazy_pattern("(")
    with pytest.raises(re.error):
        broken.search("")
