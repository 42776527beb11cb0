import pytest

from covergen_core.generators.bounds import LARGEST_REPLY
from covergen_core.plugins import Plugins
from covergen_core.prompts.replies import read_reply

PYTHON = Plugins().languages["python"]


@pytest.mark.parametrize(
    "reply",
    [
        "x = 1\n",
        "\ufeffx = 1\n",
        "```bash\npython -m pytest -q\n```\n```\nx = 1\n```",
        "```bash\npython -m pytest -q\n```\n```py\nx = 1\n```",
        "```\nx = 1\n```",
        "Sure!\r\n```py\r\nx = 1\r\n```\r\nDone.",
        "```bash\npython -m pytest -q\n```\n```python\nx = 1\n```",
        "<think>\n```python\nnot_this = 22\n```\n</think>\n```python\nx = 1\n",
        "Sure!\nHere is the `price` test\n\nx = 1\n\nIt checks the deal (and no more).\n",
        "  ~~~python\n  x = 1\n  ~~~",
    ],
)
def test_the_code_is_found_among_the_prose(reply):
    assert read_reply(reply, PYTHON).code == "x = 1\n"


def test_a_longer_fence_holds_a_shorter_one():
    assert read_reply('````python\nx = """\n```\n"""\n````', PYTHON).code == 'x = """\n```\n"""\n'


def test_requests_and_doubts_are_told_from_code():
    asking = read_reply("NEED: `Cart.total`, tax::rate", PYTHON)
    doubting = read_reply("**POSSIBLE BUG:** it rounds down.\n```python\nx = 1\n```", PYTHON)

    assert (asking.code, asking.needs) == ("", ("Cart.total", "tax::rate"))
    assert (doubting.code, doubting.possible_bugs) == ("x = 1\n", ("it rounds down.",))


def test_a_longer_quote_of_the_source_is_not_taken_for_the_test():
    reply = "```python\ndef price(total): return total\n```\n```python\ntest_it\n```"

    assert read_reply(reply, PYTHON, lambda code: "test" in code).code == "test_it\n"


@pytest.mark.parametrize("form", ["UNREACHABLE: it is dead", "```\nUNREACHABLE: it is dead\n```"])
def test_giving_up_is_no_code(form):
    answer = read_reply(form, PYTHON)

    assert (answer.code, answer.unreachable) == ("", "it is dead")


@pytest.mark.parametrize(("reply", "code"), [("a = 1\nb = 2\n",) * 2, ("I cannot help.", "")])
def test_a_reply_with_no_fence_is_kept_whole_or_not_at_all(reply, code):
    assert read_reply(reply, PYTHON).code == code


@pytest.mark.parametrize(
    ("start", "repeated"),
    [
        ("Here", " the test"),
        ("NEED: ", "a."),
        ("POSSIBLE BUG", " -"),
        ("UNREACHABLE", " "),
        ("", "`"),
        ("", "```\nx\n"),
        ("", "POSSIBLE BUG: again\n"),
        ("", " "),
    ],
)
def test_a_reply_that_loops_up_to_the_size_limit_is_read(start, repeated):
    """A pattern that backtracks would need hours for these."""
    loop = start + repeated * (LARGEST_REPLY // len(repeated))

    answer = read_reply(f"```python\nx = 1\n```\n{loop};", PYTHON)
    bare = read_reply(f"x = 1\n{loop};", PYTHON)

    assert answer.code == "x = 1\n"
    assert len(bare.needs) + len(bare.possible_bugs) <= 2
