PYTHON ?= python3
PORT ?= 8000
UV := .tools/bin/uv
BIN := .venv/bin
READY := .venv/.ready
TEMPLATES := monitor/web/templates monitor/notify/templates

.PHONY: install demo test test-thorough test-long lint format benchmark

install: $(READY)

demo: $(READY)
	$(BIN)/monitor demo --port $(PORT)

test: $(READY)
	$(BIN)/pytest -q -n 2 --dist worksteal -m "not thorough"

# The rest: what needs PostgreSQL, the service or a browser, and what takes about two seconds or more.
test-thorough: $(READY)
	$(BIN)/pytest -q -n 2 --dist worksteal -m thorough

# More kills, years and damaged inputs. SEED=2 and so on give other kills and years.
test-long: $(READY)
	LONG=1 $(BIN)/pytest -q tests/operations/test_faults.py tests/obligations/test_years.py
	FUZZ_EXAMPLES=5000 $(BIN)/pytest -q -s tests/records/test_fuzz.py tests/records/layers/test_damage.py tests/web/test_schemathesis.py

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/djangofmt --check $(TEMPLATES)
	@# The formatter wraps neither an expression nor an attribute.
	@if grep -rnE --include='*.html' '.{161}' $(TEMPLATES); then echo "Split these lines: they are over 160 characters."; exit 1; fi
	$(BIN)/mypy --strict monitor
	$(BIN)/lint-imports

format: $(READY)
	$(BIN)/ruff format .
	$(BIN)/djangofmt $(TEMPLATES)

benchmark: $(READY)
	$(BIN)/python -m benchmarks.scale
	$(BIN)/python -m benchmarks.coverage
	$(BIN)/python -m benchmarks.layers
	$(BIN)/python -m benchmarks.limits
	$(BIN)/python -m benchmarks.radar
	$(BIN)/python -m benchmarks.exhibits
	$(BIN)/python -m benchmarks.storm_to_mail
	$(BIN)/python -m benchmarks.simulated_year

# uv lives in an environment of its own, so nothing is installed outside this folder.
$(UV):
	$(PYTHON) -m venv .tools
	.tools/bin/python -m pip install --quiet "uv>=0.13,<0.14"

$(READY): pyproject.toml uv.lock | $(UV)
	UV_PROJECT_ENVIRONMENT=.venv $(UV) sync --quiet --locked --compile-bytecode --python .tools/bin/python
	@touch $@
