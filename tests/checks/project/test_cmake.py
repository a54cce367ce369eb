from hypothesis import given, settings
from hypothesis import strategies as st

from checks.project.cmake import parse


def words(text):
    return [(command.name, [word.text for word in command.words]) for command in parse(text)]


def test_reads_quotes_brackets_comments_and_nested_parentheses():
    text = '# set(A)\n#[[ set(B)\n]]SET (C "x #) y" [=[z]]]=] a\\ b # note)\n)\nif((A OR B) AND C)\nset(D'
    assert words(text) == [("set", ["C", "x #) y", "z]]", "a\\ b"]), ("if", ["A", "OR", "B", "AND", "C"])]


def test_a_keyword_has_the_words_up_to_the_next():
    [command] = parse("\nadd(TYPE a\n b DISABLE TRUE NEEDS c)")
    assert (command.line, command.after("TYPE"), command.after("OTHER")) == (2, [("a", 2), ("b", 3)], [])


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(st.lists(st.text("ab #()[]\n$", max_size=6), max_size=4), max_size=4))
def test_quoted_words_come_back(commands):
    text = "".join("set(" + " ".join(f'"{word}"' for word in each) + ") # (\n" for each in commands)
    assert words(text) == [("set", each) for each in commands]


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.text('a #()[]="\\\n', max_size=40))
def test_any_text_gives_lines_that_exist(text):
    assert all(1 <= word.line <= text.count("\n") + 1 for command in parse(text) for word in command.words)
