# Every target sets up .venv by itself. PYTHON must be 3.11 or later.
PYTHON ?= python3
BIN := .venv/bin
PACKAGES := analysis classifier cli indexer web

.PHONY: demo test lint bench browser

demo: .venv/installed-base
	$(BIN)/rootdex demo

test: .venv/installed-dev browser
	$(BIN)/pytest $(TESTS)

# mypy does not follow setuptools' package-dir table, so links show it the installed layout.
lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	@mkdir -p .venv/mypy/rootdex
	@ln -sf $(addprefix ../../../,$(PACKAGES)) .venv/mypy/rootdex/
	MYPYPATH=.venv/mypy $(BIN)/mypy $(addprefix -p rootdex.,$(PACKAGES))

bench: $(if $(CORPUS),.venv/installed-bench)
	$(if $(CORPUS),,$(error Name a folder of articles: make bench CORPUS=folder))
	$(BIN)/python -m benchmarks.speed "$(CORPUS)"

# The browser tests use Chromium or Chrome from PATH, else Playwright's own download.
browser: .venv/installed-dev
	@for name in chromium chromium-browser google-chrome; do \
		command -v $$name >/dev/null && exit 0; \
	done; \
	if [ "$$(id -u)" = 0 ] && grep -qs '^ID=debian' /etc/os-release; then \
		apt-get update -qq && \
		DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends chromium; \
	else \
		$(BIN)/playwright install chromium; \
	fi || echo "No browser could be installed, so the browser tests will fail. Install Chromium."

.venv/installed-%: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --disable-pip-version-check -e '.$(if $(filter base,$*),,[$*])'
	@touch $@

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or \
		sys.exit("rootdex needs Python 3.11 or later. Try: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv
