# make             build ./clbatch                make install, uninstall   honour PREFIX, DESTDIR
# make run         answer a sample                make dist, deb            a tarball, a package
# make test        test each feature              make lint, format         check, apply the style
# make test-slow   run all the other tests
# make bench       time it beside its peers       make fuzz                 fuzz the line parser
# make sweep       time gemm over many shapes     make soak                 judge again and again
# make whole-runs  time short runs, cold and warm
# make gradescope ASSIGNMENT=FILE [OPTIONS='--points 20']   pack build/autograder.zip
#
# `make setup judge` builds it, and installs the tools that --judge calls.
# `make test TOPIC=input` runs only tests/input.bats.
# `make setup GOAL` first installs what GOAL needs, on Debian or Ubuntu. Nothing else installs.

ifeq ($(origin CC),default)
CC = gcc
endif
CFLAGS ?= -O2
PREFIX ?= /usr/local
FUZZ_SECONDS ?= 600
ROUNDS ?= 20
SWEEP ?= --device cpu

VERSION := $(shell sed -n 's/.*CLBATCH_VERSION "\(.*\)"/\1/p' src/core/base.h)
SOURCES := main.c utils.h $(wildcard *.cl) $(shell find src -type f)
EXAMPLES := $(patsubst examples/%.c,build/example-%,$(wildcard examples/*.c))
SANITIZE = -g -O1 -fsanitize=address,undefined -fno-sanitize-recover=all

.PHONY: all run judge setup test test-slow test-programs lint format bench sweep whole-runs soak fuzz install uninstall dist deb gradescope clean
.DELETE_ON_ERROR:

all: clbatch

clbatch: $(SOURCES)
	@CC='$(CC)' tools/packages check build
	$(CC) -std=c99 $(CPPFLAGS) $(CFLAGS) main.c $(LDFLAGS) -lOpenCL -fopenmp -o $@

run: clbatch
	./clbatch samples/judge.in

judge: clbatch
	@tools/packages check judge

ifneq ($(filter setup,$(MAKECMDGOALS)),)
.NOTPARALLEL:
endif
setup:
	tools/packages install $(or $(filter-out setup,$(MAKECMDGOALS)),test)

clean:
	rm -rf clbatch build

# ---- checking ------------------------------------------------------------------------------------

build:
	mkdir -p $@

build/example-%: examples/%.c | build
	$(CC) -std=c99 -O2 $< -o $@

build/shim.so: tests/shim.c $(SOURCES) | build
	$(CC) -std=c99 -O2 -shared -fPIC $< -ldl -o $@

build/older_linux.so: tests/older_linux.c | build
	$(CC) -std=c99 -O2 -shared -fPIC $< -ldl -o $@

build/clbatch-sanitized: tests/failing_malloc.c $(SOURCES) | build
	$(CC) -std=c99 $(SANITIZE) main.c $< -lOpenCL -fopenmp -o $@ \
	    -Wl,--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=pthread_create

build/parser-property: tests/parser_property.c tests/parser_fuzz.c $(SOURCES) | build
	$(CC) -std=c99 $(SANITIZE) $(filter tests/%,$^) -lOpenCL -fopenmp -o $@

build/explain_test build/lines_fuzz build/mend_ptx: build/%: tests/%.c $(SOURCES) | build
	$(CC) -std=c99 $(SANITIZE) $< -lOpenCL -fopenmp -o $@

build/kernel_times: bench/kernel_times.c $(SOURCES) | build
	$(CC) -std=c99 -O2 $< -lOpenCL -fopenmp -o $@

build/any_floats build/gemm_plan: build/%: tests/%.c tests/any_floats.cl $(SOURCES) | build
	$(CC) -std=c99 -O2 $< -lOpenCL -fopenmp -lm -o $@

# The slowest comes first.
test-programs: clbatch build/explain_test build/any_floats build/parser-property build/gemm_plan \
    build/mend_ptx build/shim.so build/older_linux.so $(EXAMPLES)
	@tools/packages check test

BUILD_AT_ONCE = $(MAKE) --no-print-directory $(if $(filter -j%,$(MAKEFLAGS)),,-j$$(nproc))

test:
	@$(BUILD_AT_ONCE) test-programs
	@TAGS='!slow' tests/run $(TOPIC)

test-slow:
	@$(BUILD_AT_ONCE) build/clbatch-sanitized build/lines_fuzz test-programs
	@TAGS=slow tests/run $(TOPIC)

soak: clbatch
	tests/verdicts/soak $(ROUNDS)

fuzz: | build
	@tools/packages check fuzz
	clang -std=c99 $(SANITIZE) -fsanitize=fuzzer tests/parser_fuzz.c -lOpenCL -o build/parser-fuzz
	mkdir -p build/corpus
	build/parser-fuzz -max_total_time=$(FUZZ_SECONDS) -max_len=512 -artifact_prefix=build/ \
	    build/corpus samples

lint:
	@tools/packages check lint
	tools/lint

format:
	tools/lint --format

bench: clbatch build/any_floats
	@tools/packages check bench
	python3 bench/run.py $(BENCH)

sweep: clbatch
	@tools/packages check bench
	python3 bench/sweep.py $(SWEEP)

whole-runs: clbatch
	@tools/packages check bench
	python3 bench/whole_runs.py $(SWEEP)

# ---- shipping ------------------------------------------------------------------------------------

install: clbatch
	install -D -m 755 clbatch '$(DESTDIR)$(PREFIX)/bin/clbatch'
	install -D -m 644 docs/clbatch.1 '$(DESTDIR)$(PREFIX)/share/man/man1/clbatch.1'

uninstall:
	rm -f '$(DESTDIR)$(PREFIX)/bin/clbatch' '$(DESTDIR)$(PREFIX)/share/man/man1/clbatch.1'

dist: | build
	tar -czf build/clbatch-$(VERSION).tar.gz --transform 's,^,clbatch-$(VERSION)/,' --sort=name \
	    --owner=0 --group=0 --exclude=__pycache__ $(SOURCES) Makefile README.md CHANGELOG.md .clang-format \
	    .clang-tidy compile_flags.txt bench docs examples samples tests tools

gradescope: clbatch dist
	$(if $(ASSIGNMENT),./clbatch --template '$(ASSIGNMENT)' >/dev/null)
	examples/gradescope/pack build/autograder.zip build/clbatch-$(VERSION).tar.gz \
	    $(if $(ASSIGNMENT),--assignment '$(ASSIGNMENT)') $(OPTIONS)

deb: clbatch
	rm -rf build/deb
	$(MAKE) install DESTDIR=build/deb PREFIX=/usr
	strip build/deb/usr/bin/clbatch
	gzip -9n build/deb/usr/share/man/man1/clbatch.1
	install -d -m 755 build/deb/DEBIAN
	sed -e 's/@VERSION@/$(VERSION)/' -e "s/@ARCH@/$$(dpkg --print-architecture)/" \
	    -e "s/@LIBC@/$$(getconf GNU_LIBC_VERSION | cut -d' ' -f2)/" \
	    tools/control.in >build/deb/DEBIAN/control
	dpkg-deb --root-owner-group --build build/deb build
