PYTHON ?= python3
TEXT ?= Write 10 blogs on AI safety
export TEXT

HOSTS = litellm crewai semantic-router langchain-openai pydantic-ai
UV = .venv-uv/bin/uv
# The tests that lean on a dependency, less the slowest.
FLOOR_TESTS = tests/llm tests/server tests/cli tests/files tests/taxonomy/test_encoder.py \
  tests/taxonomy/test_sources.py tests/test_encoder_tier.py tests/test_settings.py \
  $(addprefix --ignore=tests/,llm/test_processes.py llm/test_under_load.py server/test_playground.py)

.PHONY: demo test floors hosts resolve lint weights encoder serve

demo: .venv-demo/ready
	@.venv-demo/bin/router route "$$TEXT"

test: .venv/ready
	.venv/bin/pytest

# uv compiles nothing when it installs, so each subprocess would compile the SDKs anew.
floors hosts: export PYTHONDONTWRITEBYTECODE =

floors: .venv-floors/ready
	.venv-floors/bin/pytest -n 2 --dist loadfile $(FLOOR_TESTS)

hosts: .venv-hosts/ready
	.venv-hosts/bin/pytest tests/hosts/test_integrations.py

# Each host is pinned to the release that it would get alone, or a conflict would be settled with an old one.
resolve: $(UV)
	@for host in $(HOSTS); do \
	  pin=$$(echo $$host | $(UV) pip compile --quiet --python .venv-uv - | grep "^$$host==") && \
	  printf '%s\n' '.[server,semantic]' $$pin | $(UV) pip compile --quiet --python .venv-uv - >/dev/null && \
	  echo "resolves beside $$pin" || exit 1; \
	done

lint: .venv/ready
	.venv/bin/ruff check .
	.venv/bin/ruff format --check .
	.venv/bin/mypy

weights: .venv/ready
	.venv/bin/python -m router.training build
	.venv/bin/python -m router.training catalogs

# transformers holds tokenizers back, so training gets an environment of its own.
encoder:
	$(PYTHON) -m venv .venv-encoder
	.venv-encoder/bin/pip install --quiet --disable-pip-version-check --editable ".[train-encoder]"
	.venv-encoder/bin/python -m router.training encoder $(REAL)

serve: .venv/ready
	.venv/bin/router serve

.venv-demo/ready: pyproject.toml
	$(PYTHON) -m venv .venv-demo
	.venv-demo/bin/pip install --quiet --disable-pip-version-check --editable .
	@touch $@

.venv/ready: pyproject.toml
	$(PYTHON) -m venv .venv
	.venv/bin/pip install --quiet --disable-pip-version-check --editable ".[dev]" --editable encoder
	@touch $@

$(UV):
	$(PYTHON) -m venv .venv-uv
	.venv-uv/bin/pip install --quiet --disable-pip-version-check uv

# The floors are pinned first, so that no test tool can lift one unseen.
.venv-floors/ready: pyproject.toml $(UV)
	$(UV) venv --quiet --clear --python .venv-uv .venv-floors
	$(UV) pip compile --quiet --python .venv-floors --resolution lowest-direct --no-deps pyproject.toml \
	  --extra server --extra redis --extra semantic --extra train > .venv-floors/floors.txt
	$(UV) pip install --quiet --python .venv-floors --requirements .venv-floors/floors.txt --editable . --editable encoder \
	  hypothesis jsonschema opentelemetry-sdk pytest pytest-asyncio pytest-httpx2 pytest-xdist 'openai[aiohttp]'
	@touch $@

.venv-hosts/ready: pyproject.toml $(UV)
	$(UV) venv --quiet --clear --python .venv-uv .venv-hosts
	$(UV) pip install --quiet --python .venv-hosts --editable . \
	  langgraph 'litellm[proxy]' pydantic-ai-slim pytest pytest-asyncio
	@touch $@
