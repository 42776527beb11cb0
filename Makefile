PYTHON ?= python3
VENV := .venv
export PATH := $(CURDIR)/$(VENV)/bin:$(CURDIR)/.toolchains/bin:$(PATH)

# The tests start covergen hundreds of times, which is far slower without cached bytecode.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo test quick lint toolchains

## Run the main job on a copy of a small project. Needs no key and no network after set-up.
demo: $(VENV)/installed
	rm -rf .demo
	cp -R fixtures/covergen_fixtures/pytest/project .demo
	$(VENV)/bin/covergen run --root .demo

ifeq ($(strip $(TESTS)),)
## Install what can be installed, then run the linters and the tests.
test: lint toolchains
	$(VENV)/bin/pytest -q -n auto --dist worksteal
else
## With TESTS, run only those, in one process.
test: $(VENV)/installed
	$(VENV)/bin/pytest -q $(TESTS)
endif

## Run the tests that need no toolchain and are not slow.
quick: $(VENV)/installed
	$(VENV)/bin/pytest -q -n auto --dist worksteal -m 'not slow' $(TESTS)

lint: $(VENV)/installed
	$(VENV)/bin/ruff check .
	$(VENV)/bin/ruff format --check .
	$(VENV)/bin/mypy
	$(VENV)/bin/lint-imports --no-cache

toolchains:
	sh scripts/toolchains.sh

$(VENV)/installed: pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(VENV)/bin/pip install --quiet --editable '.[dev]' --editable examples/covergen-java --editable examples/covergen-phpunit
	touch $@
