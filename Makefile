# Each target does its own set-up in .venv. Keep this file working with make 3.81, which macOS ships.

PYTHON ?= $(shell command -v python$$(cat .python-version) || echo python3)
VENV := .venv
BIN := $(VENV)/bin
UV := UV_PYTHON=$(BIN)/python UV_PYTHON_DOWNLOADS=never UV_PROJECT_ENVIRONMENT=$(VENV) $(BIN)/uv
# --inexact keeps uv and pip, which share the environment but are not in the lock file.
SYNC := $(UV) sync --frozen --inexact
# The tests start hundreds of processes, and each would compile all that it imports.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo test lint lock

demo: $(VENV)/.runtime-installed
	$(BIN)/doser demo

test: $(VENV)/.dev-installed
	$(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist loadfile

lint: $(VENV)/.dev-installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --num-workers 2
	$(BIN)/lint-imports

# Run after changing the dependencies in pyproject.toml.
lock: | $(BIN)/uv
	$(UV) lock

$(VENV)/.runtime-installed: pyproject.toml uv.lock | $(BIN)/uv
	$(SYNC) --no-dev
	@touch $@

$(VENV)/.dev-installed: $(VENV)/.runtime-installed
	$(SYNC)
	@touch $@

$(BIN)/uv:
	@"$(PYTHON)" -c 'import sys; sys.exit(sys.version_info < (3, 14))' 2>/dev/null || { \
		found=$$("$(PYTHON)" --version 2>&1) || found="not installed"; \
		echo "DoSeR needs Python 3.14 or later, but $(PYTHON) is $$found." >&2; \
		echo "Choose another, for example: make $(MAKECMDGOALS) PYTHON=python3.14" >&2; \
		exit 1; }
	"$(PYTHON)" -m venv $(VENV)
	$(BIN)/python -m pip install --quiet --disable-pip-version-check 'uv>=0.14,<0.15'
