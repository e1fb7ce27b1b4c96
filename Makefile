ENV := $(CURDIR)/build/env
TREE := build/release
FUZZ_SECONDS := 60
CONDA := $(shell for tool in micromamba mamba conda; do command -v $$tool && break; done)
RUN := bash "$(CURDIR)/tests/in_env.sh" "$(ENV)"
JOBS := $(shell getconf _NPROCESSORS_ONLN)

.PHONY: all configure install demo qgis test bench scorecard fuzz docs package lint format clean

all: configure
	$(RUN) cmake --build $(TREE) -j $(JOBS)

build/env/.ready: environment.yml
build/peers/.ready: tests/bench/environment.yml
build/packager/.ready: packaging/environment.yml
build/env/.ready build/peers/.ready build/packager/.ready:
	@test -n "$(CONDA)" || { echo "Fewmap needs micromamba, mamba or conda on the PATH: install one and run make again."; exit 1; }
	rm -rf $(@D)
	"$(CONDA)" env create --yes --quiet --prefix "$(CURDIR)/$(@D)" --file $^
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

qgis: install
	mkdir -p build/qgis/profiles/default/processing/models
	cp qgis_plugin/*.model3 build/qgis/profiles/default/processing/models
	test -d build/qgis/sample || cp -R sample_data build/qgis/sample
	cd build/qgis/sample && $(RUN) qgis --profiles-path .. --noversioncheck --code "$(CURDIR)/qgis_plugin/python/open_sample.py"

test: all install
	$(RUN) ctest --test-dir $(TREE) --output-on-failure -j $(JOBS)

bench: install build/peers/.ready
	$(RUN) cmake --build $(TREE) --target convolution_rate
	PYTHONPATH=tests $(RUN) python -m bench --data "$(FEWMAP_DATA)" --folder build/bench \
	    --python build/peers/bin/python $(BENCH)

scorecard: install
	PYTHONPATH=tests $(RUN) python -m bench.scorecard --data "$(FEWMAP_DATA)" --folder build/bench --quick $(BENCH)

# Seeds are the model fixture, and the metadata of any products under FEWMAP_DATA.
fuzz: configure
	$(RUN) cmake --build $(TREE) -j $(JOBS) --target fuzz_readers
	mkdir -p build/fuzz
	find tests/model $(if $(FEWMAP_DATA),"$(FEWMAP_DATA)/products") \( -name '*.safetensors' -o -name 'MTD_MSIL*.xml' -o -name '*_MTL.*' \
	    -o -name '*_metadata*.xml' -o -name '*.json' \) -print0 | xargs -0 $(RUN) $(TREE)/bin/fuzz_readers $(FUZZ_SECONDS) build/fuzz

docs: install
	$(RUN) python docs/make_reference.py > docs/reference.md

package: build/packager/.ready
	build/packager/bin/rattler-build build --recipe packaging/recipe.yaml --channel conda-forge --output-dir build/packages

SOURCES = $(shell find docs libcore gdal_tools qgis_plugin tests -name '*.cpp' -o -name '*.hpp')

lint: all
	$(RUN) clang-format --dry-run --Werror $(SOURCES)
	$(RUN) ruff check .
	$(RUN) ruff format --check .
	$(RUN) mypy
	printf '%s\n' $(filter %.cpp,$(SOURCES)) | $(RUN) xargs -n 1 -P $(JOBS) clang-tidy --quiet -p $(TREE) \
	    --extra-arg=-isystem"$(ENV)/include"

format: build/env/.ready
	$(RUN) clang-format -i $(SOURCES)
	$(RUN) ruff format .

clean:
	rm -rf $(TREE) build/demo
