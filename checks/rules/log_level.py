"""An error is logged where a fusion pass merely does not fit.

`MeetRequirements` is asked of every match, and "no" only means that the nodes stay as they are. An error log there, or
in a test that it calls, reports a failure to a user whose run succeeds. The rule looks at tests of the platform, dtypes
and formats. A null pointer or a failed call is a real fault, and is left alone.

## Bad

```cpp
bool BlendFusionPass::MeetRequirements(const std::unique_ptr<MatchResult>& match)
{
    OP_LOGE_IF(dtype != DT_FLOAT16, false, PASS_NAME, "only float16 is fused");
```

## Good

```cpp
    if (dtype != DT_FLOAT16) {
        OPS_LOG_D(PASS_NAME, "only float16 is fused");
        return false;
    }
```
"""

from __future__ import annotations

import re
from collections.abc import Iterator

from checks.context import Context
from checks.cpp.file import cpp_file
from checks.cpp.logs import Log, logs_in
from checks.layout import Place
from checks.rule import FileRule, Hit
from checks.rules._code import identity, quote
from checks.rules._text import limited
from checks.text import Text

_MISMATCH = re.compile(r"\b(?:DT|FORMAT)_|(?i:soc|platform|dtype)")
_FAULT = re.compile(r"nullptr|SUCCESS|FAILED|(?i:size)")


class LogLevel(FileRule):
    id = "log-level"
    severity = "P3"
    title = Text("An ordinary mismatch is logged as an error", "正常的不匹配被记为错误日志")

    def examines(self, place: Place) -> bool:
        return place.is_cpp and place.layer == "graph"

    @limited
    def check(self, context: Context, place: Place) -> Iterator[Hit]:
        name = context.profile.section("host")["fusion-test"]
        if name.encode() not in context.require(place.path):
            return
        tests = cpp_file(context, place.path).functions_named(name)
        asked = {name, *(callee for test in tests for callee, _ in test.called)}
        for log in logs_in(context, place.path):
            guard = log.guard if log.function.name in asked and log.is_error else None
            if not guard or not guard.returned or guard.returned.name != "false":
                continue
            if _logs_other_mismatches_quietly(log):
                continue
            if _MISMATCH.search(guard.test.key) and not _FAULT.search(guard.test.key):
                test = quote(log.function.file.text(guard.test.start, guard.test.end))
                message = Text(
                    f"When {test}, `{name}` only says that the fusion does not fit, yet it logs an error. "
                    "Log it at debug or info level.",
                    f"{test} 成立时 `{name}` 只是表示不匹配，却打印了错误日志。请改为 debug 或 info 级别。",
                )
                yield Hit(place.path, log.lines[0], message, log.lines[1], key=identity(guard.test.key))


def _logs_other_mismatches_quietly(log: Log) -> bool:
    """Then the author has told the two levels apart, and means this one."""
    return any(
        other.function is log.function and not other.is_error and other.guard and other.guard.leaves
        for other in logs_in(log.function.file.context, log.function.file.path)
    )
