# `make run` serves, `make demo` guides a newcomer, `make test` checks. Each installs what it lacks.
PYTHON ?= python3
BIN := .venv/bin
NODE_BIN := node_modules/.bin
INSTALL := $(BIN)/uv pip install --quiet --python $(BIN)/python --constraints requirements.lock
PROTOCOL := extension/src/shared/protocol.ts
TYPESCRIPT = $(BIN)/python -m core.protocol.schema \
	| $(NODE_BIN)/json2ts --no-additionalProperties --style.printWidth=110 \
	--bannerComment '// Generated from core/protocol by `make protocol`. Do not edit.'
API := extension/src/shared/api.ts
API_TYPES = $(BIN)/stepmark spectacular --format openapi-json | node extension/api-types.mjs
MESSAGES := --all --verbosity 0 --no-location --no-obsolete --no-wrap \
	$(addprefix --ignore ,docs node_modules site tests migrations)
# These pass only if evidence decides, since they run with every word list emptied. The main ones run both ways.
WITHOUT_WORDS := $(filter-out %_checks.py tests/browser/autopilot/test_check%,$(wildcard tests/browser/autopilot/test_*.py))
ONLY_WITHOUT_WORDS := $(filter-out %/test_supervised.py %/test_quiet_apps.py %/test_redmine.py,$(WITHOUT_WORDS))
# The browser tests mostly wait, so two cores keep more than two processes busy.
PROCESSES ?= 4
# A test that hangs prints where, and fails.
PYTEST := $(BIN)/pytest -o faulthandler_timeout=900 -o faulthandler_exit_on_timeout=true
# A busy machine can starve a browser past its timeouts. So a test that failed is named, and has to pass alone.
pytest = $(PYTEST) --numprocesses $(PROCESSES) --dist loadfile --no-loadscope-reorder $(1) $(ARGS) \
	|| { [ $$? = 1 ] && $(PYTEST) --last-failed --last-failed-no-failures none --exitfirst $(1) $(ARGS); }

.PHONY: run demo test quick bench check docs build format protocol messages lock released store wheel score screenshots weights

run: .venv/.run build
	$(BIN)/stepmark serve $(ARGS)

demo: .venv/.run build
	@.ci/programs chromium
	$(BIN)/stepmark demo $(ARGS)

test: .venv/.dev build $(if $(T),,check)
	@.ci/programs
	$(call pytest,$(or $(T),$(addprefix --ignore ,$(ONLY_WITHOUT_WORDS))))
	$(if $(T),,$(call pytest,--without-words $(WITHOUT_WORDS) tests/guidance/test_autopilot.py))

# For the edit loop: the linters, and the tests of logic that need no browser, server or database.
quick: .venv/.dev build
	$(BIN)/ruff check .
	$(NODE_BIN)/biome ci --error-on-warnings
	$(PYTEST) --quiet --numprocesses 2 --dist worksteal --quick \
		$(addprefix tests/,automation composer core extension guidance procedures recorder) $(ARGS)

bench: .venv/.dev build
	@.ci/programs
	$(if $(T),,EXAMPLES=25 PARCELS=50 $(BIN)/pytest tests/test_schema.py tests/browser/autopilot/test_agent.py)
	$(BIN)/pytest --capture=no --quiet $(or $(T),tests/bench) $(ARGS)

check docs protocol messages: export STEPMARK_DATA_DIR = .cache/data
check: .venv/.dev build docs
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --cache-dir .cache/imports
	$(BIN)/stepmark makemigrations --check --dry-run
	$(BIN)/stepmark spectacular --validate --fail-on-warn --file /dev/null
	$(NODE_BIN)/biome ci --error-on-warnings
	$(NODE_BIN)/tsc
	@$(TYPESCRIPT) | diff -u $(PROTOCOL) - || { echo "$(PROTOCOL) is out of date: run make protocol"; exit 1; }
	@before=$$(cat locale/*/*/*.po | cksum); $(MAKE) --silent messages; [ "$$before" = "$$(cat locale/*/*/*.po | cksum)" ] \
		|| { echo "locale/ was out of date: translate its new messages, and commit it"; exit 1; }
	@$(API_TYPES) | diff -u $(API) - || { echo "$(API) is out of date: run make protocol"; exit 1; }

docs: .venv/.dev
	$(BIN)/mkdocs build --strict --quiet

build: node_modules/.package-lock.json
	@npm run --silent build

format: .venv/.dev node_modules/.package-lock.json
	$(BIN)/ruff check --fix-only --quiet .
	$(BIN)/ruff format --quiet .
	$(NODE_BIN)/biome check --write

protocol: .venv/.dev node_modules/.package-lock.json
	$(TYPESCRIPT) > $(PROTOCOL)
	$(API_TYPES) > $(API)

messages: .venv/.dev node_modules/.package-lock.json
	@.ci/programs gettext
	$(BIN)/stepmark makemessages $(MESSAGES) --extension html,txt,py
	node extension/collect-messages.mjs
	@perl -ni -e 'print unless /^"POT-Creation-Date/' locale/*/*/*.po

lock: $(BIN)/uv
	$(BIN)/uv pip compile --quiet --universal --python-version 3.11 --no-header --no-annotate \
		--all-extras --group dev pyproject.toml --output-file requirements.lock $(ARGS)

store: build
	mkdir -p dist && cd extension/dist && $(PYTHON) -m zipfile -c ../../dist/stepmark-web-store.zip *

wheel: $(BIN)/uv
	$(BIN)/uv build --wheel

# The tests drop every OPENAI_ setting, so that none of them can call a paid model by accident.
score: export SCORED_BASE_URL = $(OPENAI_BASE_URL)
score: export SCORED_API_KEY = $(OPENAI_API_KEY)
score: export SCORED_MODEL = $(OPENAI_MODEL)
score: .venv/.dev build
	@.ci/programs chromium
	$(BIN)/pytest --capture=no --quiet tests/bench/score.py $(ARGS)

released: .venv/.dev build
	$(BIN)/pytest tests/released/keep.py

screenshots: .venv/.dev build
	$(BIN)/pytest tests/browser/screenshots.py

weights: .venv/.dev build
	@.ci/programs chromium
	OPENBLAS_NUM_THREADS=1 $(BIN)/pytest --capture=no --quiet tests/training/train.py

$(BIN)/uv:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11))' \
		|| { echo "Stepmark needs Python 3.11 or later. Name one with PYTHON=python3.11"; exit 1; }
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --disable-pip-version-check --constraint requirements.lock uv

.venv/.run: pyproject.toml requirements.lock | $(BIN)/uv
	$(INSTALL) --editable '.[postgres,runner,video]'
	@touch $@

.venv/.dev: .venv/.run
	$(INSTALL) --editable '.[desktop,ocr,runner,s3]' --group dev
	@touch $@

node_modules/.package-lock.json: package-lock.json
	@node -e 'process.exit(parseInt(process.versions.node) < 20 ? 1 : 0)' \
		|| { echo "Stepmark needs Node.js 20 or later to build its extension."; exit 1; }
	npm ci --silent
	@touch $@
