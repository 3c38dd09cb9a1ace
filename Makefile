PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/uv pip install -q --python $(BIN)/python --compile-bytecode -c constraints.txt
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

lock: $(BIN)/uv
	$(BIN)/uv pip compile -q --universal --python-version 3.11 --all-extras --no-header --no-annotate \
		pyproject.toml -o constraints.txt

$(BIN)/uv:
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install -q --disable-pip-version-check uv

.venv/run: pyproject.toml constraints.txt | $(BIN)/uv
	$(INSTALL) $(CPU_TORCH) -e ".[text]" || $(INSTALL) -e ".[text]"
	touch $@

.venv/dev: .venv/run
	$(INSTALL) -e ".[dev]"
	touch $@
