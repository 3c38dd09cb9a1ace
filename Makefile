# Set PYTHON to choose the interpreter. Otherwise uv finds a suitable one, or fetches it.
SUITABLE := $(shell cat .python-version)
CHECK := -c 'import sys; sys.exit("%d.%d" % sys.version_info[:2] != "$(SUITABLE)")'
BIN := .venv/bin
UV := $(or $(shell command -v uv),.uv/bin/uv)
LOCKED := -c constraints.txt
INSTALL := "$(UV)" pip install -q --python $(BIN)/python --compile-bytecode
# On Linux, the usual torch brings gigabytes of CUDA. uv does not read pip's settings by itself.
CPU_TORCH := $(if $(PIP_FIND_LINKS),--find-links "$(PIP_FIND_LINKS)",--torch-backend cpu)

.PHONY: serve test test-all lint bench stress faults starter lock

# Further options go in ARGS, as in: make serve ARGS="--port 9000"
serve: .venv/run
	$(BIN)/gek serve $(ARGS)

test: .venv/dev
	$(BIN)/pytest $(ARGS)

# Also the tests that need ../shared, browsers, LibreOffice, R, git, curl, the package index and Hugging Face.
test-all: .venv/dev
	$(BIN)/pytest -m "" $(ARGS)

lint: .venv/dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/dev
	$(BIN)/python -m benchmarks $(ARGS)

stress: .venv/dev
	$(BIN)/pytest -s benchmarks/faults.py benchmarks/stress.py $(ARGS)

# The short form of stress. It needs PgBouncer.
faults: .venv/dev
	$(BIN)/pytest benchmarks/faults.py $(ARGS)

starter: .venv/run
	$(BIN)/gek load ../shared/corpora/en --kb starter-build --no-examples \
		--credit "$$(cat app/gek/starter/CREDITS.txt)"
	$(BIN)/gek load ../shared/corpora/en --kb starter-windows --window 5 --no-examples
	$(BIN)/gek train --kb starter-build --windows starter-windows
	$(BIN)/gek export starter-build -o app/gek/starter/starter.gek --yes

# ARGS=--upgrade takes the latest release of each library.
lock: | $(filter .uv/%,$(UV))
	"$(UV)" pip compile -q --universal --python-version $(SUITABLE) --all-extras --no-header \
		--no-annotate $(ARGS) pyproject.toml -o constraints.txt

# Any Python from 3.8 on can install uv.
.uv/bin/uv:
	@python3 -m venv .uv && .uv/bin/python -m pip install -q --disable-pip-version-check uv || \
		{ echo "gek needs uv, which python3 could not install: see docs.astral.sh/uv" >&2; exit 1; }

# An environment is made anew if its Python has another version, is gone, or is not the one asked for.
VERSION := -c 'import sys; print(sys.version)'
IS_RIGHT := $(shell $(BIN)/python $(CHECK) 2>/dev/null \
	$(if $(PYTHON),&& [ "$$($(BIN)/python $(VERSION))" = "$$("$(PYTHON)" $(VERSION))" ]) && echo yes)
ifneq ($(IS_RIGHT),yes)
.PHONY: .venv/bin/python .venv/run
endif
.venv/bin/python: | $(filter .uv/%,$(UV))
	@$(if $(PYTHON),"$(PYTHON)" $(CHECK) || \
		{ echo "gek needs Python $(SUITABLE). Leave out PYTHON= to have one found." >&2; exit 1; })
	@"$(UV)" venv -q --clear --seed --python "$(or $(PYTHON),$(SUITABLE))" .venv || \
		{ echo "No Python $(SUITABLE) was found or fetched. Install one from python.org." >&2; exit 1; }

# Where the CPU build cannot be reached, take the usual one; before macOS 14, an older one.
.venv/run: pyproject.toml constraints.txt | .venv/bin/python $(filter .uv/%,$(UV))
	$(INSTALL) $(LOCKED) $(CPU_TORCH) -e ".[text]" || $(INSTALL) $(LOCKED) -e ".[text]" || \
		$(INSTALL) -e ".[text]"
	touch $@

.venv/dev: .venv/run
	$(INSTALL) $(LOCKED) -e ".[dev]" || $(INSTALL) -e ".[dev]"
	touch $@
