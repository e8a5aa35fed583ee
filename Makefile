PYTHON ?= python3
# On another Python: make quick PYTHON=python3.10 VENV=/some/folder
VENV := .venv
BIN := $(VENV)/bin
# Whole files, in the order that tests/conftest.py gives them.
SIDE_BY_SIDE := -n auto --dist loadfile --no-loadscope-reorder
# The tests start hundreds of interpreters, which would each compile the package again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo test test-slowest test-exhaustive test-all quick lint clean

demo: $(VENV)/.product  ## Grade the sample class into reports/
	$(BIN)/grader grade littlejohns submissions/littlejohns

test: $(VENV)/.tools  ## Run the tests, but for the slowest
	$(BIN)/pytest $(SIDE_BY_SIDE) -m "not slowest"

test-slowest: $(VENV)/.tools
	$(BIN)/pytest $(SIDE_BY_SIDE) -m "slowest and not exhaustive"

test-exhaustive: $(VENV)/.tools
	$(BIN)/pytest $(SIDE_BY_SIDE) -m exhaustive
	$(BIN)/grader verify knights_tour

test-all: test test-slowest test-exhaustive  ## Run all the tests

quick: $(VENV)/.tests  ## Run the quick set
	$(BIN)/pytest $(SIDE_BY_SIDE) -m "quick or not (slow or slowest)"

lint: .venv/.tools  ## Check style, types and the direction of imports
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-logo

clean:  ## Remove the virtual environment
	rm -rf .venv

$(BIN)/pip:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.product: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --disable-pip-version-check --editable .
	@touch $@

$(VENV)/.tests: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --disable-pip-version-check --editable '.[test]'
	@touch $@ $(VENV)/.product

$(VENV)/.tools: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --disable-pip-version-check --editable '.[test,slow-test,lint]'
	@touch $@ $(VENV)/.product $(VENV)/.tests
