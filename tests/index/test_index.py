"""Whatever was edited, the index answers as a fresh run does."""

import json
import random
import zipfile

import pytest

from covergen_core.config.load import load_config
from covergen_core.index.baselines import measure_baseline, related_specs, stored_traces
from covergen_core.plugins import Plugins
from covergen_core.repo.repo import Repo
from support.projects import Shop, write

BODIES = (
    "    return n\n",
    "    if n > LIMIT:\n        return 1\n    return 0\n",
    "    if n < 0:\n        n = -n\n\n    return helper(n)\n",
)
HELPERS = ("    return n + 1\n", "    if n == 2:\n        return 0\n    return n\n")
CALLS = ("0", "2", "-2", "given", "int(DATA.read_text())", "None")


def source(bodies, helper, limit):
    functions = "".join(f"\n\ndef f{i}(n):\n{body}" for i, body in enumerate(bodies))
    return f"LIMIT = {limit}\n\n\ndef helper(n):\n{helper}{functions}"


def spec(chance):
    head = "from pathlib import Path\n\nimport shop\n\nDATA = Path(__file__).with_name('n.txt')\n"
    return head + "".join(
        f"def test_{i}(given):\n    assert shop.f{chance.randrange(3)}({chance.choice(CALLS)})\n"
        for i in range(chance.randint(1, 2))
    )


def conftest(chance):
    scope, value = chance.choice(["function", "session"]), chance.choice(["5", "shop.f0(-1)"])
    fixture = f"@pytest.fixture(scope='{scope}')\ndef given():\n    return {value}\n"
    return f"import pytest\n\nimport shop\n\n\n{fixture}"


def opened(shop):
    plugins = Plugins()
    config = load_config(config_file=None, root=shop.root, runner=None, sources=(), plugins=plugins)
    return Repo(config, config.repos[0], plugins)


def answer(baseline):
    lines = {path: (file.covered, set(file.lines)) for path, file in baseline.coverage.items()}
    return lines, baseline.passed, baseline.failing


@pytest.mark.parametrize("seed", [1, 2])
def test_after_random_edits_the_index_answers_as_a_fresh_run(tmp_path, seed):
    chance, bodies = random.Random(seed), [*BODIES]
    helper, limit = HELPERS[0], 1
    files = {f"tests/test_{name}.py": spec(chance) for name in ("shop", "b", "c", "d")}
    shop = Shop(tmp_path, {**files, "tests/conftest.py": conftest(chance), "tests/n.txt": "3"})
    settings, updates = shop.text("pytest.ini").rstrip(), 0
    kinds = ["body", "body", "helper", "spec", "spec", "gone", "limit", "data", "fixture", "config"]
    for kind in ["first", *chance.sample(kinds, len(kinds))]:
        name = f"tests/test_{chance.choice('bcde')}.py"
        match kind:
            case "body":
                bodies[chance.randrange(3)] = chance.choice(BODIES)
            case "helper":
                helper = HELPERS[1]
            case "limit":
                limit = -5
            case "spec":
                write(shop.root, {name: spec(chance)})
            case "gone":
                (shop.root / name).unlink(missing_ok=True)
            case "data":
                write(shop.root, {"tests/n.txt": "-4"})
            case "fixture":
                write(shop.root, {"tests/conftest.py": conftest(chance)})
            case "config":
                write(shop.root, {"pytest.ini": f"{settings} -k 'not test_1'\n"})
        write(shop.root, {"shop.py": source(bodies, helper, limit)})
        with opened(shop) as repo:
            indexed = measure_baseline(repo, lines_only=True)
            updates += bool(indexed.specs_rerun)
            if indexed.cached or indexed.specs_rerun is not None:
                fresh = measure_baseline(repo, refresh=True, save=False)
                assert answer(indexed) == answer(fresh), kind
    assert updates


def test_it_knows_which_case_ran_a_line_whatever_the_names(tmp_path):
    through = "import till\n\n\ndef test_till():\n    assert till.tag('a') == '<a>'\n"
    till = "import shop\n\n\ndef tag(name):\n    return shop.label(name)\n"
    idle = "import shop\n\n\ndef test_nothing():\n    assert shop\n"
    shop = Shop(tmp_path, {"till.py": till, "tests/test_a.py": through, "tests/test_b.py": idle})
    with opened(shop) as repo:
        measure_baseline(repo)
        cases = stored_traces(repo, {}).specs["tests/test_shop.py"].cases
        assert cases["test_currency"] == {"shop.py": 1 << 17}
        assert related_specs(repo, ["shop.py"]) == ["tests/test_a.py", "tests/test_shop.py"]


def test_gaps_keeps_its_baseline_and_a_damaged_or_older_one_is_measured_again(tmp_path):
    shop = Shop(tmp_path)
    first = shop("gaps")
    assert "measuring" not in shop("baseline").err
    (stored,) = shop.root.glob(".covergen/index/*/*.zip")
    whole = stored.read_bytes()

    stored.write_bytes(whole[: len(whole) // 2])
    damaged = shop("gaps")
    with zipfile.ZipFile(stored, "w") as archive:
        archive.writestr("summary.json", json.dumps({"version": 0}))
    older = shop("gaps")

    assert first.out == damaged.out == older.out
    assert "measuring" in damaged.err
    assert "measuring" in older.err
