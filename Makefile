# Every target sets up VENV by itself. PYTHON must be 3.11 or later.
PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
PACKAGES := analysis classifier cli indexer web
QUICK_TESTS := tests/indexer/cluster/test_connection.py tests/indexer/cluster/test_doctor.py \
	tests/analysis/runtime tests/analysis/text tests/classifier/model tests/indexer/readers

.PHONY: demo test test-quick lint bench browser catalogues

demo: $(VENV)/installed-base
	$(BIN)/rootdex demo

test: $(VENV)/installed-dev browser
	$(BIN)/pytest $(TESTS)

# What another Python is most likely to break: TLS, compiled loops, file formats and the commands.
test-quick: $(VENV)/installed-dev
	$(BIN)/pytest $(QUICK_TESTS)

# mypy does not follow setuptools' package-dir table, so links show it the installed layout.
lint: $(VENV)/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	@mkdir -p $(VENV)/mypy/rootdex
	@ln -sf $(addprefix ../../../,$(PACKAGES)) $(VENV)/mypy/rootdex/
	MYPYPATH=$(VENV)/mypy $(BIN)/mypy $(addprefix -p rootdex.,$(PACKAGES))

bench: $(if $(CORPUS),$(VENV)/installed-bench)
	$(if $(CORPUS),,$(error Name a folder of articles: make bench CORPUS=folder))
	$(BIN)/python -m benchmarks.speed "$(CORPUS)"

# Brings the pages' translations in step with their English. New messages are left to be filled in.
catalogues: $(VENV)/installed-dev
	$(BIN)/pybabel --quiet extract --mapping-file pyproject.toml --add-comments Translators: \
		--add-location file --sort-by-file --project rootdex --output-file $(VENV)/messages.pot web
	for file in web/locales/*.po; do \
		$(BIN)/pybabel --quiet update --input-file $(VENV)/messages.pot --output-file $$file \
			--locale $$(basename $$file .po) --ignore-obsolete --no-fuzzy-matching \
			--ignore-pot-creation-date --width 100 || exit 1; \
	done

# The browser tests use Chromium or Chrome from PATH, else Playwright's own download.
browser: $(VENV)/installed-dev
	@for name in chromium chromium-browser google-chrome; do \
		command -v $$name >/dev/null && exit 0; \
	done; \
	if [ "$$(id -u)" = 0 ] && grep -qs '^ID=debian' /etc/os-release; then \
		apt-get update -qq && \
		DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends chromium; \
	else \
		$(BIN)/playwright install chromium; \
	fi || echo "No browser could be installed, so the browser tests will fail. Install Chromium."

$(VENV)/installed-%: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --disable-pip-version-check -e '.$(if $(filter base,$*),,[$*])'
	@touch $@

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or \
		sys.exit("rootdex needs Python 3.11 or later. Try: make PYTHON=python3.11")'
	$(PYTHON) -m venv $(VENV)
