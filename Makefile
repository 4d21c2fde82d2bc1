PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin

.PHONY: demo test test-slow prove lint docs snapshot benchmark clean

demo: $(VENV)/installed
	@PATH="$(abspath $(BIN)):$$PATH" sh examples/demo.sh

test: $(VENV)/installed
	$(BIN)/python -m pytest --numprocesses auto --dist worksteal -m "not slow"

test-slow: $(VENV)/installed
	$(BIN)/python -m pytest --numprocesses auto --dist worksteal -m slow

prove: $(VENV)/installed
	$(BIN)/python benchmarks/proofs.py

# mypy and import-linter cannot follow setuptools' mapping of folders to packages, so they check a copy.
lint: $(VENV)/linters
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	rm -rf build/typed && mkdir -p build/typed
	cp -R driver build/typed/eggcrate && cp -R frontend backend oracle rules build/typed/eggcrate/
	$(BIN)/mypy build/typed/eggcrate benchmarks
	PYTHONPATH=build/typed:.ci $(BIN)/lint-imports --no-cache --no-logo

docs: $(VENV)/installed
	{ sed '/^## /,$$d' docs/relations.md; $(BIN)/eggcrate relations --no-config --format markdown; } >docs/relations.new
	mv docs/relations.new docs/relations.md
	PYTHONPATH=tests $(BIN)/python tests/driver/test_codes.py

# At a release, this pins what its docs show.
snapshot: $(VENV)/installed
	PYTHONPATH=tests $(BIN)/python tests/docs/test_public_surface.py

benchmark: $(VENV)/installed
	$(BIN)/python benchmarks/reader_speed.py $(WORKLOAD)
	$(BIN)/python benchmarks/check_speed.py $(WORKLOAD)
	$(BIN)/python benchmarks/edit_speed.py $(WORKLOAD)
	$(BIN)/python benchmarks/growth.py $(WORKLOAD)
	$(BIN)/python benchmarks/shape_growth.py $(SHAPES)
	$(BIN)/python benchmarks/bufferize_speed.py $(WORKLOAD)
	$(BIN)/python benchmarks/bufferize_corpus.py $(WORKLOAD)
	$(BIN)/python benchmarks/report_speed.py $(WORKLOAD)
	$(BIN)/python benchmarks/inferred_spaces.py
	$(BIN)/python benchmarks/deallocs_memcheck.py
	$(BIN)/python benchmarks/order_growth.py $(WORKLOAD)
	$(BIN)/python benchmarks/repair_growth.py $(WORKLOAD)
	$(BIN)/python benchmarks/matmul_chains.py
	$(BIN)/python benchmarks/tile_growth.py
	$(BIN)/python benchmarks/tile_traffic.py
	$(BIN)/python benchmarks/plan_growth.py

clean:
	rm -rf $(VENV) build *.egg-info .mypy_cache .ruff_cache .pytest_cache .hypothesis

$(VENV)/installed: pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "eggcrate needs Python 3.11 or later; name one with make PYTHON=...")'
	$(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable '.[test]'
	$(BIN)/python -m compileall -q driver frontend backend oracle rules
	@touch $@

$(VENV)/linters: $(VENV)/installed
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable '.[lint]'
	@touch $@
