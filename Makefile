PYTHON ?= python3
VENV ?= .venv
BIN := $(abspath $(VENV))/bin
READY := $(VENV)/.ready
TRACED := $(BIN)/pytest -q -n 2 --dist worksteal -m "not compiled" --cov
NB ?= $(wildcard nbs/*.ipynb nbs/*/*.ipynb nbs/*/*/*.ipynb)
LAB := .venv-lab
FLOORS := .venv-floors
FLOOR_PINS = $(shell sed -nE 's/>=/==/g; s/^(sql_)?requirements = //p' settings.ini)
FLOOR_TOOLS := pytest pytest-xdist hypothesis grimp pandas polars pyarrow duckdb matplotlib-fontja
# The tests that lean most on a dependency.
FLOOR_TESTS := $(patsubst %,tests/test_%.py,sql tables contract pictures widgets names saving stored \
	containers labels pruning engine converting compiling)
export PATH := $(BIN):$(PATH)

.PHONY: book lab site test test-site test-release test-floors test-install test-jupyter \
	test-engines coverage bench export run lint lock

book: run site  ## Export, run every notebook, and build the site into _docs/

lab: $(LAB)/.ready my_book  ## Open a copy of the chapters in JupyterLab
	$(LAB)/bin/jupyter lab my_book/01_first_tree.ipynb

site: $(READY)  ## Build the site and the README from the notebooks' stored outputs
	$(BIN)/python scripts/build_site.py

test: $(READY)  ## Every check that needs no browser, server or second environment
	$(BIN)/pytest -q -n 2 --dist worksteal

test-release: test-floors test-install test-jupyter coverage  ## The checks again, in other settings

# The tests left out would compile the whole engine again.
test-floors: $(FLOORS)/.ready  ## The library's tests, on the oldest versions that it allows
	NUMBA_CACHE_DIR=$(abspath $(FLOORS))/numba EXAMPLES=40 $(FLOORS)/bin/python -m pytest -q \
		-n 2 --dist worksteal -k "not damaged_cache and not the_command" $(FLOOR_TESTS)

test-install: $(READY)  ## Install a wheel and a git URL in a new environment, and use them
	$(BIN)/pytest -q tests/install

test-jupyter: $(READY)  ## Run the notebooks' own cells in IPython, magics and figures included
	@echo $(NB) | xargs -n 1 -P 2 $(BIN)/nbdev-test

test-site: site  ## Drive the built site in Chromium
	$(BIN)/pytest -q -n 2 --dist worksteal tests/site

test-engines: $(READY)  ## Run exported SQL in PostgreSQL and Spark
	$(BIN)/uv pip install -q --python $(BIN)/python -r tests/engines/requirements.txt
	$(BIN)/pytest -q tests/engines

coverage: $(READY)  ## Branch coverage. The second run traces the kernels, as plain Python.
	$(TRACED) --cov-report= --cov-fail-under=0
	NUMBA_DISABLE_JIT=1 $(TRACED) --cov-append tests/test_engine.py tests/test_steered.py

bench: $(READY)  ## Measure beside the peers (or only PARTS="grid shapes"), and refresh the page
	$(BIN)/uv pip install -q --python $(BIN)/python --no-deps -r benchmarks/requirements.txt
	$(BIN)/python benchmarks/run.py $(PARTS)
	$(MAKE) run NB=nbs/reference/benchmarks.ipynb

export: $(READY)  ## Write cart_lit/ from the notebooks
	$(BIN)/ruff format -q .
	$(BIN)/nbdev-export

# Each in a process of its own, or what ran before it would shift its figures by a pixel.
run: export  ## Run the notebooks (or NB=path) and store their outputs
	@echo $(NB) | xargs -n 1 -P 2 $(BIN)/nbdev-test --save
	$(BIN)/python scripts/drop_notices.py
	$(BIN)/nbdev-clean

lint: $(READY)
	$(BIN)/pytest -q tests/test_source.py

lock: $(READY)  ## Rewrite requirements.lock from settings.ini
	$(BIN)/uv pip compile -q pyproject.toml --extra dev --universal --python-version 3.11 \
		--no-header --no-annotate -o requirements.lock

$(READY): requirements.lock settings.ini
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install -q --no-deps -r requirements.lock
	$(BIN)/pip install -q --no-deps --no-build-isolation -e .
	touch $@

# uv keeps the versions that it finds in its output file, so all but the floors stay as locked.
$(FLOORS)/.ready: $(READY) settings.ini Makefile
	$(BIN)/uv venv -q --clear --python 3.11 $(FLOORS)
	cp requirements.lock $(FLOORS)/requirements.txt
	printf '%s\n' $(FLOOR_PINS) $(FLOOR_TOOLS) | \
		$(BIN)/uv pip compile -q --python $(FLOORS) -o $(FLOORS)/requirements.txt -
	$(BIN)/uv pip sync -q --python $(FLOORS) $(FLOORS)/requirements.txt
	touch $@

$(LAB)/.ready: settings.ini
	$(PYTHON) -m venv $(LAB)
	$(LAB)/bin/pip install -q -e ".[notebooks]"
	touch $@

# Written once, since it then holds the reader's own work.
my_book:
	$(PYTHON) scripts/reader_copy.py $@
