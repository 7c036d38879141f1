PYTHON ?= python3
TEXT ?= Write 10 blogs on AI safety
export TEXT

.PHONY: demo test lint weights serve

demo: .venv-demo/ready
	@.venv-demo/bin/router route "$$TEXT"

test: .venv/ready
	.venv/bin/pytest

lint: .venv/ready
	.venv/bin/ruff check .
	.venv/bin/ruff format --check .
	.venv/bin/mypy

weights: .venv/ready
	.venv/bin/python -m router.training build

serve: .venv/ready
	.venv/bin/router serve

.venv-demo/ready: pyproject.toml
	$(PYTHON) -m venv .venv-demo
	.venv-demo/bin/pip install --quiet --disable-pip-version-check --editable .
	@touch $@

.venv/ready: pyproject.toml
	$(PYTHON) -m venv .venv
	.venv/bin/pip install --quiet --disable-pip-version-check --editable ".[dev]"
	@touch $@
