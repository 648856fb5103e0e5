# Every target sets up its own virtual environment first. Needs Python 3.11 or later.
PYTHON ?= python3
BIN := $(CURDIR)/.venv/bin
export PATH := $(BIN):$(PATH)
# The tests start many processes, each of which would compile the whole suite again.
unexport PYTHONDONTWRITEBYTECODE
TOOL := PYTHONPATH=tests $(BIN)/python
WINDOWS_TESTS := tests/protocol/test_child.py tests/protocol/test_command.py \
	tests/cli/test_processes.py tests/cli/test_check.py tests/ci/test_settings.py \
	tests/ci/test_waiting.py tests/ci/test_libraries.py
LOWEST := import tomllib; p = tomllib.load(open("pyproject.toml", "rb"))["project"]; \
	needs = p["dependencies"] + p["optional-dependencies"]["pytest"]; \
	print("\n".join(needs).replace(">=", "=="))

.PHONY: demo test lint lowest windows mutation bench figures
.PHONY: power power-house power-apps power-privacy power-identify power-vectors
.PHONY: power-baselines

demo: .venv/.suite
	@printf '\n== 1. A correct engine conforms (exit status 0)\n\n'
	$(BIN)/poch check --rules modern --seed 1 -- poch serve
	@printf '\n== 2. An engine that ranks four of a kind as three does not (exit status 1)\n\n'
	$(BIN)/poch check --seed 1 --html build/demo.html --failures build/failures \
		-- poch serve --misread four-counts-as-three; test $$? -eq 1
	@printf '\n== 3. Recorded games of a public engine have two faults (exit status 1)\n\n'
	$(BIN)/poch audit conformance/examples/transcripts/trumpcards.jsonl; test $$? -eq 1

test: .venv/.dev
	$(BIN)/pytest -n auto --dist worksteal -m "not search"

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict

# Each library at the lowest version that pyproject.toml allows.
lowest: build/lowest/.ready
	build/lowest/bin/pytest -q -p no:cacheprovider tests/ci/test_libraries.py

windows:
	PYTHON=$(PYTHON) tools/windows.sh $(WINDOWS_TESTS)

power: .venv/.dev
	$(BIN)/pytest -n auto --dist worksteal -q -m search
	$(TOOL) -u tools/measure_power.py

power-house: .venv/.dev
	$(TOOL) -u tools/measure_house_rules.py

power-apps: .venv/.dev
	$(TOOL) -u tools/measure_apps.py

power-privacy: .venv/.dev
	$(TOOL) -u tools/measure_privacy.py

power-identify: .venv/.dev
	$(TOOL) tools/measure_identify.py

power-baselines: .venv/.dev
	$(TOOL) -u tools/measure_baselines.py

power-vectors: .venv/.dev
	$(TOOL) tools/measure_vectors.py --jobs 2

mutation: .venv/.measure
	$(TOOL) tools/measure_mutation.py --jobs 2

bench: .venv/.measure build/earlier/.ready
	$(PYTHON) -m venv build/new
	build/new/bin/pip install --quiet .
	$(TOOL) tools/bench.py build/new/bin/poch build/earlier/bin/poch $(PARTS)

figures: .venv/.suite
	$(TOOL) tools/measure_impact.py

.venv/pyvenv.cfg:
	$(PYTHON) -m venv .venv

.venv/.suite: pyproject.toml | .venv/pyvenv.cfg build
	$(BIN)/pip install --quiet --editable .
	touch $@

.venv/.dev: pyproject.toml | .venv/pyvenv.cfg
	$(BIN)/pip install --quiet --editable '.[dev]'
	touch $@

.venv/.measure: pyproject.toml | .venv/pyvenv.cfg
	$(BIN)/pip install --quiet --editable '.[dev,measure]'
	touch $@

build/lowest/.ready: pyproject.toml
	$(PYTHON) -m venv --clear build/lowest
	build/lowest/bin/python -c '$(LOWEST)' > build/lowest/versions.txt
	build/lowest/bin/pip install --quiet --no-compile -r build/lowest/versions.txt --editable .
	touch $@

# The commit that `make bench` times beside this one.
build/earlier/.ready: Makefile
	$(PYTHON) -m venv --clear build/earlier
	git archive --prefix=source/ c66787c | tar -x -C build/earlier
	build/earlier/bin/pip install --quiet build/earlier/source
	touch $@

build:
	mkdir -p build
