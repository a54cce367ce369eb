"""Runs a C++ rule on the body of one function."""

from checks.cpp.file import cpp_file
from tests.support.rules import context_of, hits

HOST = "math/blend/op_host/blend_tiling.cpp"
API = "math/blend/op_api/aclnn_blend.cpp"
KERNEL = "math/blend/op_kernel/blend.h"


def function_text(body, before=""):
    """`before` must be one line: the body then starts on line 2."""
    return f"{before} ge::graphStatus Tiling::Check(gert::TilingContext* context, int n, bool flag) {{\n{body}\n}}\n"


def hits_in(rule_id, body, before="", path=HOST):
    return hits(rule_id, {path: function_text(body, before)})


def function_of(body, before=""):
    return cpp_file(context_of({HOST: function_text(body, before)}), HOST).functions[-1]
