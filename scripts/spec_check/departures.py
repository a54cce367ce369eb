"""Where an adapter or a stand-in knowingly departs from a published spec, and why."""

# By forge: a pattern for the fault's text, and the reason.
KNOWN: dict[str, dict[str, str]] = {
    "gitcode": {
        r"issue_severity is missing": "issue_severity is marked required; GitCode's own CLI omits it",
        r"GET /repos/issues/N: reply.assignee ": "an issue's assignee is in the operation's example, not in its schema",
        r"GET /repos/issues/N: reply.assignees ": "assignees are not in an issue's schema; GitCode's CLI reads them",
        r"example of /repos/o/r/pulls/1: ValueError": "the example of a pull request has blank times",
        r"example of /repos/o/r/pulls: KeyError": "one example of the list is the answer to only_count",
        r"merge_request: \.(changes\.)?labels\b": "no sample hook has a label; the stand-in uses GitLab's shape",
    },
    "gitee": {
        r"reply\[\] is described as one object": "both specs give some lists as one object; real replies are lists",
        r"/comments: reply.new_line ": "new_line is typed as a string; the adapter takes a string or a number",
        r"/hooks: reply.(\w+_events|result_code) ": "a hook's fields are typed as strings; recorded ones are not",
        r"/merge: reply is not described": "the answer to a merge is not described; the adapter needs no field of it",
    },
    "github": {
        r"issue_comment: .issue.pull_request": "no sample comment is on a pull request; the schema has the field",
    },
}
