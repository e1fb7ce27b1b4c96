ENV := $(CURDIR)/build/env
TREE := build/release
CONDA := $(shell for tool in micromamba mamba conda; do command -v $$tool && break; done)
RUN := bash tests/in_env.sh "$(ENV)"
JOBS := $(shell getconf _NPROCESSORS_ONLN)

.PHONY: all configure install demo test lint format clean

all: configure
	$(RUN) cmake --build $(TREE) -j $(JOBS)

build/env/.ready: environment.yml
	@test -n "$(CONDA)" || { echo "Fewmap needs micromamba, mamba or conda on the PATH: install one and run make again."; exit 1; }
	rm -rf "$(ENV)"
	"$(CONDA)" env create --yes --quiet --prefix "$(ENV)" --file environment.yml
	touch $@

$(TREE)/build.ninja: build/env/.ready
	$(RUN) cmake -S . -B $(TREE) -G Ninja -DCMAKE_BUILD_TYPE=Release -DCMAKE_CXX_COMPILER=c++ \
	    -DCMAKE_CXX_COMPILER_LAUNCHER=ccache -DCMAKE_PREFIX_PATH="$(ENV)" -DCMAKE_INSTALL_PREFIX="$(ENV)"
	touch $@

configure: $(TREE)/build.ninja

install: configure
	$(RUN) cmake --build $(TREE) -j $(JOBS) --target product
	$(RUN) cmake --install $(TREE)

demo: install
	$(RUN) sh sample_data/demo.sh build/demo

test: all install
	$(RUN) ctest --test-dir $(TREE) --output-on-failure -j $(JOBS)

SOURCES = $(shell find libcore gdal_tools qgis_plugin tests -name '*.cpp' -o -name '*.hpp')

lint: all
	$(RUN) clang-format --dry-run --Werror $(SOURCES)
	$(RUN) ruff check .
	$(RUN) ruff format --check .
	$(RUN) mypy
	printf '%s\n' $(filter %.cpp,$(SOURCES)) | $(RUN) xargs -n 1 -P $(JOBS) clang-tidy --quiet -p $(TREE)

format: build/env/.ready
	$(RUN) clang-format -i $(SOURCES)
	$(RUN) ruff format .

clean:
	rm -rf $(TREE) build/demo
