"""A monorepo of small pytest packages, and a generator that answers by symbol."""

import sys

import yaml

from support.projects import covergen, write

_REPLIER = """
folder=$1; echo "$COVERGEN_SYMBOL" >> "$folder/asked"
if [ -e "$folder/$COVERGEN_SYMBOL.signal" ]; then
  name=$(cat "$folder/$COVERGEN_SYMBOL.signal"); rm "$folder/$COVERGEN_SYMBOL.signal"
  while ! grep -qs '"accepted"' .covergen/runs/*/*.json; do sleep 0.1; done
  kill -s "$name" $PPID; sleep 5; exit 1
fi
cat "$folder/$COVERGEN_SYMBOL" 2> /dev/null || true
"""


def function(name, lines=1):
    """It has that many lines which no test runs."""
    steps = "".join(f"    number += {step}\n" for step in range(1, lines))
    return f"def {name}(number):\n{steps}    return number * 2\n"


def good_test(module, name, lines=1):
    result = (4 + sum(range(lines))) * 2
    return (
        f"from {module} import {name}\n\n\ndef test_{name}():\n    assert {name}(4) == {result}\n"
    )


class Packages:
    """`layout` gives, for each package and module, each function's number of lines."""

    def __init__(self, folder, layout, **config):
        self.root, self.replies = folder / "mono", folder / "replies"
        write(self.replies, {"asked": ""})
        for package, modules in layout.items():
            files = {
                "pytest.ini": "[pytest]\npythonpath = .\naddopts = --disable-plugin-autoload\n",
                "base.py": function("base"),
                "tests/test_base.py": good_test("base", "base"),
            }
            for module, functions in modules.items():
                files[f"{module}.py"] = "\n\n".join(map(function, functions, functions.values()))
                write(
                    self.replies, {n: good_test(module, n, size) for n, size in functions.items()}
                )
            write(self.root / package, files)
        command = {"command": [sys.executable, "-m", "pytest"]}
        self.config = {
            "generator": "command",
            "command": {"argv": ["sh", "-c", _REPLIER, "replier", str(self.replies)]},
            "gate": {"k": 1, "confirm_runs": 0, "max_repair_rounds": 0},
            "mutation": {"max_mutants": 1},
            "repos": [
                {"name": name, "cwd": name, "runner": "pytest", "jobs": 1, "pytest": command}
                for name in layout
            ],
        }
        self.configure(**config)

    def configure(self, **config):
        self.config |= config
        write(self.root, {"covergen.yaml": yaml.safe_dump(self.config)})

    def asked(self):
        """The symbols asked for since the last look."""
        symbols = (self.replies / "asked").read_text().split()
        write(self.replies, {"asked": ""})
        return symbols

    def __call__(self, *arguments):
        return covergen(*arguments, "--config", self.root / "covergen.yaml", "--json")


def by_name(outcome):
    return {repo["repo"]: repo for repo in outcome.json["repos"]}


def coverage_of(outcome):
    return {name: repo["coverage"]["after"]["sources"] for name, repo in by_name(outcome).items()}
