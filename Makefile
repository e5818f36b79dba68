PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
A ?= A man is playing the guitar.
B ?= Someone strums a musical instrument.
unexport A B
# Each process starts a Neo4j of its own, so there are only two.
TEST_PROCESSES ?= 2

.PHONY: compare test lint benchmarks quality tune ablate calibrate neo4j up

compare: export FIRST := $(value A)
compare: export SECOND := $(value B)
compare: $(VENV)/.core
	@$(BIN)/semkin compare --explain -- "$$FIRST" "$$SECOND"

test: $(VENV)/.test
	$(BIN)/python -m pytest --numprocesses $(TEST_PROCESSES) --dist loadfile $(ARGS)

# mypy cannot follow an editable install's renamed folders, so it gets links under their real names.
lint: $(VENV)/.lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	mkdir -p $(VENV)/typed/semkin
	ln -sf $(addprefix "$(CURDIR)"/,engine loaders cypher api) $(VENV)/typed/semkin/
	MYPYPATH=$(VENV)/typed $(BIN)/mypy
	PYTHONPATH=$(VENV)/typed $(BIN)/lint-imports --no-cache

benchmarks: $(VENV)/.bench
	$(BIN)/python -m benchmarks $(ARGS)

quality: $(VENV)/.bench
	$(BIN)/python -m benchmarks.quality
	$(BIN)/python -m benchmarks.retrieval
	$(BIN)/python -m benchmarks.annotation
	$(BIN)/python -m benchmarks.match_quality
	$(BIN)/python -m benchmarks.alignment

tune ablate: $(VENV)/.test
	$(BIN)/python -m tuning $@ $(ARGS)
	$(if $(ARGS)$(filter ablate,$@),,$(BIN)/python -m tuning tune --stage weights)

calibrate: $(VENV)/.test
	$(BIN)/python -m tuning.confidence

neo4j: $(VENV)/.test
	$(BIN)/python -m tests.servers.neo4j

up:
	$(PYTHON) deploy/up.py

# setup.py runs these to build WordNet.
PACKERS := engine/data/build.py loaders/ontologies/wordnet/database.py
EXTRAS.test := [test]
EXTRAS.lint := [test,lint]
EXTRAS.bench := [test,bench]

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.core $(VENV)/.test $(VENV)/.lint $(VENV)/.bench: pyproject.toml setup.py constraints.txt $(PACKERS) | $(BIN)/python
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable ".$(EXTRAS$(@F))"
	@touch $@ $(if $(EXTRAS$(@F)),$(VENV)/.test)
