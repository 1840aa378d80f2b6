PYTHON ?= python3
VENV ?= .venv
BIN := $(abspath $(VENV))/bin
INSTALLED := $(VENV)/installed

LOWEST := .venv-lowest
DRIVERS := $(abspath $(VENV))/drivers

BENCHMARKS := $(filter-out __init__ common,$(basename $(notdir $(wildcard benchmarks/*.py))))

SANITIZED := build/sanitized
SANITIZERS := -fsanitize=address,undefined -fno-sanitize-recover=all
NATIVE_TESTS := tests/generic/test_chart.py tests/generic/test_probabilities.py tests/generic/test_parser.py tests/generic/test_places.py tests/generic/test_distance.py tests/analysis/test_chain.py tests/measures/test_kernel.py \
	tests/measures/test_tpsd.py tests/measures/test_cover.py tests/measures/test_side_by_side.py

.PHONY: app demo test test-suite test-browser test-install test-lowest test-sanitizers lint docs benchmarks accuracy picture screenshot clean

demo: $(INSTALLED)
	$(BIN)/harmtrace analyse "Cm7 | Fm7 | Dm7b5 G7 | Cm7 | Ebm7 Ab7 | Dbmaj7 | Dm7b5 G7 | Cm7"
	$(BIN)/harmtrace search "Cm7 | F7 | Bbmaj7 | Ebmaj7 | Am7b5 | D7 | Gm6 | Gm6" --top 5

app: $(INSTALLED)
	$(BIN)/harmtrace serve

test: lint test-suite

test-suite: $(INSTALLED)
	$(BIN)/pytest

test-browser: $(INSTALLED)
	$(BIN)/python -c "import axe_playwright_python, playwright, selenium" 2>/dev/null || $(BIN)/pip install --quiet -e ".[browser]"
	PATH="$(BIN):$$PATH" tests/browser/install-chromium
	tests/browser/install-drivers $(DRIVERS)
	PATH="$$PATH:$(DRIVERS)/bin" $(BIN)/pytest tests/browser

test-install: $(INSTALLED)
	$(BIN)/pytest tests/install

# On the oldest Python, as the oldest dependencies have no wheels for later ones.
# The runs over third-party corpora and of mypy are slow, and say nothing of the dependencies.
# The tutorial takes its mypy from the main environment.
test-lowest: $(INSTALLED)
	$(BIN)/uv venv --quiet --clear --python 3.11 $(LOWEST)
	$(BIN)/uv pip install --quiet --python $(LOWEST) --resolution lowest-direct -r pyproject.toml --extra test -e .
	PATH="$$PATH:$(BIN)" HARMTRACE_DATA=$(LOWEST) $(LOWEST)/bin/pytest --ignore tests/model/test_types.py

# The tests run beside a copy of the package, so that they import it instead of the in-place build.
# Python is not instrumented: it needs the runtime preloaded, and what it keeps at exit looks like leaks.
test-sanitizers: $(INSTALLED)
	rm -rf $(SANITIZED)
	CC=gcc CFLAGS="$(SANITIZERS) -g1 -fno-wrapv -fno-omit-frame-pointer" LDFLAGS="$(SANITIZERS)" \
		$(BIN)/python setup.py --quiet build --build-lib $(SANITIZED) --build-temp $(SANITIZED)/objects
	cp -R tests pyproject.toml $(SANITIZED)
	cd $(SANITIZED) && LD_PRELOAD="$$(gcc -print-file-name=libasan.so)" PYTHONMALLOC=malloc \
		ASAN_OPTIONS=detect_leaks=0:allocator_may_return_null=1 UBSAN_OPTIONS=print_stacktrace=1 \
		$(BIN)/python -m pytest --capture=sys $(NATIVE_TESTS)

lint: $(INSTALLED)
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/stubtest harmtrace._ext --allowlist tests/stubtest-allowlist.txt
	$(BIN)/lint-imports

docs: $(INSTALLED)
	$(BIN)/python docs/write_reference.py
	$(BIN)/mkdocs build

benchmarks: $(INSTALLED)
	$(BIN)/python -c "import pyopal" 2>/dev/null || $(BIN)/pip install --quiet -e ".[benchmarks]"
	for name in $(BENCHMARKS); do $(BIN)/python -m benchmarks.$$name || exit; done

accuracy: $(INSTALLED)
	$(BIN)/python -c "import jax, optax" 2>/dev/null || $(BIN)/pip install --quiet -e ".[fitting]"
	$(BIN)/python -m fitting.weights --dry-run
	$(BIN)/python -m fitting.accuracy
	$(BIN)/python -m fitting.melody_keys
	for name in classical choice chord_model cover; do $(BIN)/python -m fitting.$$name --dry-run || exit; done
	for name in jazz pop; do $(BIN)/harmtrace evaluate "$${HARMTRACE_DATA:-../shared}/corpora/$$name.jsonl" || exit; done
	for name in generation decoding reharmonising passages reading exchange; do $(BIN)/python -m benchmarks.$$name || exit; done

picture: $(INSTALLED)
	$(BIN)/harmtrace analyse docs/picture.txt --no-tree -o docs/picture.svg

screenshot: $(INSTALLED)
	$(BIN)/python docs/screenshot.py

$(INSTALLED): pyproject.toml setup.py $(wildcard ext/*)
	test -x $(BIN)/python || $(PYTHON) -m venv $(VENV)
	$(BIN)/pip install --quiet -e ".[dev]"
	touch $@

clean:
	rm -rf $(VENV) $(LOWEST) build harmtrace/_ext/*.so
