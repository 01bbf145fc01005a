# Each target sets up .venv by itself. Choose its Python with `make test PYTHON=python3.13`.
PYTHON ?= python3
BIN = .venv/bin
# Notebook kernels and Dask workers start `python` by name.
export PATH := $(CURDIR)/$(BIN):$(PATH)
export NO_MKDOCS_2_WARNING = 1

.PHONY: serve site test lint outputs bench

serve: .venv/has-site
	$(BIN)/mkdocs serve --livereload $(ARGS)

site: .venv/has-site
	$(BIN)/mkdocs build --strict

test: .venv/has-dev
	$(BIN)/pytest $(ARGS)

lint: .venv/has-dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy

outputs: .venv/has-site
	$(BIN)/python -m _literate.refresh $(ARGS)

bench: .venv/has-dev .venv/has-bench
	$(BIN)/python -m tests.benchmarks $(ARGS)

.venv/has-%: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable ".[$*]"
	touch $@

$(BIN)/python:
	$(PYTHON) -m venv .venv
