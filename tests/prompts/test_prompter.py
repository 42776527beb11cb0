import subprocess
from contextlib import contextmanager
from cProfile import Profile

import pytest

from covergen_core.api import Target
from covergen_core.config.load import load_config
from covergen_core.plugins import Plugins
from covergen_core.prompts.prompter import Prompter
from covergen_core.repo.repo import Repo
from support.projects import code, write

TILL = '''
    import time

    from keys import sign
    from rates import rounded

    LIMIT = 500


    def receipt():
        return "named only in the docstring"


    def stamp():
        return time.time()


    class Till:
        def __init__(self, opening):
            self.cash = opening

        def take(self, amount):
            """Takes money, and gives no receipt."""
            if amount > LIMIT:
                raise ValueError("too much")
            if amount:
                self.cash += rounded(amount)
            return sign(stamp())
'''
PYTHON = {
    "pytest.ini": "[pytest]\n",
    ".gitignore": "keys.py\n",
    "keys.py": "def sign(text):\n    return hash(('hunter2', text))\n",
    "rates.py": "STEP = 5\n\n\ndef rounded(amount):\n    return amount // STEP * STEP\n",
    "till.py": TILL,
    "tests/conftest.py": "import pytest\n\n\n@pytest.fixture\ndef float_of_ten():\n    return 10\n",
    "tests/test_till.py": """
        # Copyright someone.
        from till import Till


        class TestOpening:
            def test_cash(self):
                assert Till(1).cash == 1


        class TestTaking:
            def test_small(self):
                assert Till(1).take(5)
    """,
}


@contextmanager
def prompter_of(root, files, runner):
    write(root, files)
    subprocess.run(["git", "init", "-q"], cwd=root, check=True)
    plugins = Plugins()
    config = load_config(config_file=None, root=root, runner=runner, sources=(), plugins=plugins)
    with Repo(config, config.repos[0], plugins) as repo:
        yield Prompter(repo)


def take(**gaps):
    where = {"source": "till.py", "symbol": "Till.take", "spec": "tests/test_till.py"}
    return Target(**where, lines=range(21, 28), **gaps)


def test_the_prompt_marks_the_gap_and_adds_only_what_the_code_uses(tmp_path):
    with prompter_of(tmp_path, PYTHON, "pytest") as prompter:
        prompt = prompter.first(take(uncovered=(24,), untaken=((25, "0,jump to line 27"),)))

    marked = """
            class Till:
            ...
                def take(self, amount):
                    \"""Takes money, and gives no receipt.\"""
                    if amount > LIMIT:
        >>>             raise ValueError("too much")
        ???         if amount:
    """
    wanted = [
        code(marked).rstrip(),
        "from `if amount:` straight to `return sign(stamp())`",
        "import till",
        "- clock: `time.time()`",
        "from rates import rounded",
        "self.cash = opening",
        "LIMIT = 500",
        "return amount // STEP * STEP",
        "STEP = 5",
        "class TestTaking:\n    def test_small",
        "def float_of_ten",
    ]
    unwanted = ["hunter2", "named only in the docstring", "Copyright", "TestOpening", "27"]
    assert [each for each in wanted if each not in prompt] == []
    assert [each for each in unwanted if each in prompt] == []


def test_the_fake_that_answers_its_request_and_the_factory_of_its_subject_are_shown(tmp_path):
    files = {
        "pytest.ini": "",
        "orders.py": "from calls import remove\n\n\ndef cancel_order(n):\n    return remove(n)\n",
        "calls.py": "def remove(n):\n    return api.delete(f'/orders/{n}')\n",
        "testing/server.py": """
            ROWS = {1: "open"}


            @fake.get("/orders/:id")
            def read(id):
                return "as it is"


            @fake.delete(
                "/orders/:id"
            )
            def drop(id):
                return ROWS.pop(id)
        """,
        "testing/data.py": "def make_order():\n    return 7\n\n\ndef make_user():\n    return 8\n",
    }
    target = Target(
        source="orders.py", symbol="cancel_order", spec="t.py", lines=range(4, 6), uncovered=(5,)
    )
    with prompter_of(tmp_path, files, "pytest") as prompter:
        prompt = prompter.first(target)

    texts = ["ROWS.pop(id)", '{1: "open"}', "make_order", "as it is", "make_user"]
    assert [each for each in texts if each in prompt] == texts[:3]


def test_feedback_names_the_branches_left_and_quotes_no_file_that_git_ignores(tmp_path):
    left = take(uncovered=(), untaken=((25, "0,1"),))
    trace = "keys.py:2: in sign\n    return hash(('hunter2', text))\nE   TypeError: unhashable"
    with prompter_of(tmp_path, PYTHON, "pytest") as prompter:
        no_gain = prompter.repair(
            left, status="no_coverage_gain", reason="", detail="", survivors=()
        )
        failure = prompter.repair(left, status="test_failed", reason="", detail=trace, survivors=())

    assert "Never taken: at `if amount:`" in no_gain
    assert "TypeError: unhashable" in failure
    assert "hunter2" not in failure


def test_a_huge_or_undecodable_source_still_gives_a_small_prompt_that_can_be_sent(tmp_path):
    helpers = "".join(f"def h{n}():\n" + "    x = 'padding padding'\n" * 60 for n in range(60))
    calls = "".join(f"    h{n}()\n" for n in range(60))
    source = f"def run():\n    y = '\xff{'z' * 50_000}'\n{calls}{helpers}".encode("latin-1")
    target = Target(
        source="big.py", symbol="run", spec="t.py", lines=range(1, 51), uncovered=(2, 3)
    )
    with prompter_of(tmp_path, {"pytest.ini": "", "big.py": source}, "pytest") as prompter:
        prompt = prompter.first(target)

    assert ">>>     h0()" in prompt
    assert len(prompt.encode()) < 18_000


def test_the_work_on_a_prompt_grows_no_faster_than_the_source(tmp_path):
    def calls_for(count):
        helpers = "".join(f"def h{n}(x):\n    return run(x) + {n}\n" for n in range(count))
        body = "".join(f"    x = h{n}(x)\n" for n in range(count))
        files = {"pytest.ini": "", "big.py": f"def run(x):\n{body}{helpers}"}
        where = {"source": "big.py", "symbol": "run", "spec": "t.py"}
        target = Target(**where, lines=range(1, count + 2), uncovered=tuple(range(2, count + 2)))
        with prompter_of(tmp_path / str(count), files, "pytest") as prompter, Profile() as profile:
            assert "x = h0(x)" in prompter.first(target)
        return sum(each.callcount for each in profile.getstats())

    assert calls_for(1200) < 5 * calls_for(300)


@pytest.mark.needs("go")
def test_a_method_outside_its_type_comes_with_its_comment_its_siblings_and_no_other_cases(tmp_path):
    files = {
        "go.mod": "module till\n\ngo 1.20\n",
        "till.go": """
            package till

            // Take adds to the cash.
            func (t *Till) Take(n int) { t.cash += n }

            func (t *Till) Cash() int {
                return t.cash
            }

            type Till struct{ cash int }

            func NewTill() *Till { return &Till{} }
        """,
        "help_test.go": """
            package till

            import "testing"

            func TestFirst(t *testing.T) {}

            func TestOfSomethingElse(t *testing.T) {}

            func opened(t *testing.T) *Till {
                t.Helper()
                return NewTill()
            }
        """,
    }
    where = {"source": "till.go", "symbol": "Till.Take", "spec": "till_test.go"}
    with prompter_of(tmp_path, files, "go") as prompter:
        prompt = prompter.first(Target(**where, lines=range(4, 5), uncovered=(4,)))

    wanted = ["// Take adds", "type Till struct", "func NewTill", "Cash() int\n", "func opened"]
    assert [each for each in wanted if each not in prompt] == []
    assert "TestOfSomethingElse" not in prompt


APPLICATION = {
    "pytest.ini": "[pytest]\n",
    "pyproject.toml": "[project]\nname = 'a'\n\n[tool.ruff]\nline-length = 77  # By vote.\n",
    ".pylintrc": "[FORMAT]\nmax-module-lines = 500\n",
    "covergen.yaml": "repos: [{name: a, root: ., validate: [[ruff, check, '{files}']]}]\n",
    "shop/__init__.py": "",
    "shop/stock.py": "def amount():\n    return 'a namesake'\n\n\nclass Shelf:\n    depth = 3\n",
    "shop/till.py": """
        from .stock import Shelf


        class Till:
            def take(self, amount, options):
                return self.note(options.get("a"), Shelf(amount=amount))

            def note(self, *what):
                return what


        class Drawer:
            def get(self):
                return "another namesake"


        def refund(options):
            return options.log.take("a third namesake")
    """,
    "shop/tests/__init__.py": "",
    "shop/tests/factories.py": "def a_shelf():\n    return 'made to measure'\n",
    "shop/tests/test_stock.py": """
        from ..stock import Shelf
        from .factories import a_shelf

        SHELF = a_shelf()


        def test_depth():
            assert Shelf.depth == 3
    """,
}


def test_the_prompt_has_the_projects_helpers_imports_and_linters_and_no_namesake(tmp_path):
    where = {"source": "shop/till.py", "symbol": "Till.take", "spec": "shop/tests/test_till.py"}
    with prompter_of(tmp_path, APPLICATION, None) as prompter:
        subprocess.run(["git", "add", "."], cwd=tmp_path, check=True)
        prompt = prompter.first(Target(**where, lines=range(5, 7), uncovered=(6,)))
        system = prompter.system

    wanted = ["depth = 3", "made to measure", "from ..till import Till"]
    assert [each for each in wanted if each not in prompt] == []
    assert "namesake" not in prompt
    assert "must pass `ruff check`" in system
    assert "`pyproject.toml`: [tool.ruff] line-length = 77\n" in system + "\n"
    assert "max-module-lines = 500" in system


def test_a_long_caller_or_file_is_cut_around_the_call(tmp_path):
    padding = "".join(f"    total += {n} * padding_of_some_length\n" for n in range(400))
    source = f"def _fee(n):\n    return n\n\n\ndef run():\n{padding}    _fee(77)\n{padding}"
    target = Target(source="big.py", symbol="_fee", spec="t.py", lines=range(1, 3), uncovered=(2,))
    with prompter_of(tmp_path, {"pytest.ini": "", "big.py": source}, "pytest") as prompter:
        subprocess.run(["git", "add", "."], cwd=tmp_path, check=True)
        prompts = [prompter.first(target), prompter.definitions(target, ["big.py"])]

    assert all("_fee(77)" in each and len(each) < 5_000 for each in prompts)


def test_the_declared_test_libraries_are_listed_and_no_other_dependency(tmp_path):
    manifest = """
        [project]
        dependencies = ["httpx>=0.27"]
        [dependency-groups]
        test = ["pytest-mock>=3.14", "respx==0.21", "freezegun"]
        [tool.pytest.ini_options]
        testpaths = ["tests"]
    """
    files = {
        "pyproject.toml": manifest,
        "api.py": "import httpx\n",
        "tests/test_api.py": "import httpx\nimport respx\n",
    }
    with prompter_of(tmp_path, files, "pytest") as prompter:
        subprocess.run(["git", "add", "."], cwd=tmp_path, check=True)

        assert "It declares freezegun, pytest-mock 3.14, respx 0.21. " in prompter.system
