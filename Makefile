# A short front to CMake and Ninja. Extra CMake options go in CMAKE_FLAGS, and CTest's in
# CTEST_FLAGS.
BUILD ?= build
PREFIX ?= /usr/local

.PHONY: all setup demo test install deb clean

all:
	cmake -S . -B $(BUILD) -G Ninja $(CMAKE_FLAGS) || \
	    { echo "If a tool or a library is missing, make setup installs it." >&2; exit 1; }
	cmake --build $(BUILD) --target welkin-product

setup:
	scripts/setup build

demo: setup
	$(MAKE) all
	$(BUILD)/welkin render -o sky.png

test:
	scripts/setup build test
	$(MAKE) all
	cmake --build $(BUILD)
	cd $(BUILD) && ctest --output-on-failure --parallel "$$(nproc)" $(CTEST_FLAGS)

install: all
	cmake --install $(BUILD) --prefix "$(PREFIX)"
	[ -n "$(DESTDIR)" ] || [ "$$(id -u)" != 0 ] || ldconfig

deb:
	scripts/setup build deb
	$(MAKE) all
	cd $(BUILD) && cpack

clean:
	rm -rf $(BUILD)
