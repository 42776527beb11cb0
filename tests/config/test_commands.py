from covergen_core.config.commands import ProjectCommands

WORKFLOW = """
jobs:
  api:
    defaults: {run: {working-directory: api}}
    steps:
      - run: |
          # a comment
          pip install -e . && python manage.py test \\
            --parallel
  packages:
    strategy: {matrix: {name: [a], include: [{name: b}]}}
    steps:
      - run: npx mocha
        working-directory: packages/${{ matrix.name }}
      - run: cd web; npx ava
      - run: pytest tools/cli/tests
"""


def commands_of(top, files):
    for path, text in {".git/HEAD": "", **files}.items():
        (top / path).parent.mkdir(parents=True, exist_ok=True)
        (top / path).write_text(text)
    commands = ProjectCommands()
    return lambda folder: [" ".join(words) for words in commands.run_in(top / folder)]


def test_a_workflow_step_belongs_to_the_folder_that_it_runs_in_or_names(tmp_path):
    run_in = commands_of(tmp_path, {".github/workflows/ci.yml": WORKFLOW})
    assert run_in("api") == ["pip install -e .", "python manage.py test --parallel"]
    assert run_in("packages/a") == run_in("packages/b") == ["npx mocha"]
    assert run_in("packages/c") == []
    assert run_in("web") == ["npx ava"]
    assert run_in("tools/cli") == run_in(".") == ["pytest tools/cli/tests"]


def test_task_files_and_test_scripts_count_as_well(tmp_path):
    files = {
        "a/Makefile": "test:\n\t@python -m unittest\n",
        "b/tox.ini": "[testenv]\ndeps = nose\ncommands =\n  pytest {posargs}\n",
        "c/scripts/test.sh": "#!/bin/sh\nbin/rails test\n",
    }
    run_in = commands_of(tmp_path, files)
    assert run_in("a") == ["python -m unittest"]
    assert run_in("b") == ["pytest {posargs}"]
    assert run_in("c") == ["bin/rails test"]


def test_a_broken_file_hides_no_other(tmp_path):
    files = {
        ".travis.yml": "script: [",
        "tox.ini": "nonsense",
        ".gitlab-ci.yml": "a: {script: [x]}",
    }
    assert commands_of(tmp_path, files)(".") == ["x"]
