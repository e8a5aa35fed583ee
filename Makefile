PYTHON ?= python3
BIN := .venv/bin
# Whole files, in the order that tests/conftest.py gives them.
SIDE_BY_SIDE := -n auto --dist loadfile --no-loadscope-reorder
# The tests start hundreds of interpreters, which would each compile the package again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo test quick lint clean

demo: .venv/.product  ## Grade the sample class into reports/
	$(BIN)/grader grade littlejohns submissions/littlejohns

test: .venv/.tools  ## Run the tests
	$(BIN)/pytest $(SIDE_BY_SIDE)

quick: .venv/.tools  ## Run the quick set
	$(BIN)/pytest $(SIDE_BY_SIDE) -m "quick or not slow"

lint: .venv/.tools  ## Check style, types and the direction of imports
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-logo

clean:  ## Remove the virtual environment
	rm -rf .venv

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/.product: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --disable-pip-version-check --editable .
	@touch $@

.venv/.tools: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --disable-pip-version-check --editable '.[test,lint]'
	@touch $@ .venv/.product
