from scripts.commands_page import PAGE, commands_page


def test_the_command_reference_is_fresh():
    assert PAGE.read_text(encoding="utf-8") == commands_page(), "run `python -m scripts.commands_page`"
