# SPDX-License-Identifier: LGPL-2.1-or-later

ffmpeg_tree = build/ffmpeg
nv_headers = build/nv-codec-headers/include
DOWNLOADS ?= $(abs_builddir)/build/downloads

AM_CPPFLAGS = -D_GNU_SOURCE -iquote $(srcdir) -isystem $(nv_headers)
# Contraction would make results depend on the processor. The two flags after it change no value, and let
# loops with square roots and comparisons be vectorised.
AM_CFLAGS = -std=gnu17 -fPIC -ffp-contract=off -fno-math-errno -fno-trapping-math $(NO_JAM) \
    -Wall -Wextra -Wno-unused-parameter -Wshadow -Wno-missing-field-initializers -Wmissing-prototypes -Wstrict-prototypes -Wvla $(WERROR)

system_libs = -lm -ldl -lpthread

# ---- The library: vision/ and cuda/

# Sources are found by their folders, so that a new one needs no line here. Automake cannot do that.
# $(call objects,FOLDER,PATTERNS) names the objects in build/FOLDER of the sources that match.
objects = $(patsubst $(srcdir)/%,build/$(1)/%.o,$(basename $(sort $(wildcard $(addprefix $(srcdir)/,$(2))))))
compile = $(AM_V_CC)$(MKDIR_P) $(@D) && $(COMPILE) -MMD -MP -c -o $@ $<

build/objects/%.o: $(srcdir)/%.c
	$(compile)

build/kernels/%.o: $(srcdir)/%.cu build/kernels.choice $(srcdir)/build-aux/compile-kernel
	$(AM_V_GEN)$(srcdir)/build-aux/compile-kernel $(KERNELS) '$(KERNEL_COMPILER)' '$(CUDA_ARCHS)' \
	    $< $(@:.o=.s) -I$(srcdir) -MMD -MP -MF $(@:.o=.d) -MT $@ $(KERNEL_WERROR) && $(CC) -c -o $@ $(@:.o=.s)

-include $(shell find build/objects build/kernels build/emulated build/sanitized build/races -name '*.d' 2>/dev/null)

library = build/liblavfi-vision.a
library_sources = vision/*/*.c cuda/*/*.c
kernel_objects = $(call objects,kernels,cuda/*/*.cu)
library_objects = $(call objects,objects,$(library_sources)) $(kernel_objects)

$(library): $(library_objects) build/library.choice
	$(AM_V_GEN)rm -f $@ && $(AR) qcs $@ $(library_objects)

# Each of these files changes only when what it records does.
remember = $(MKDIR_P) build && echo '$(1)' | cmp -s - $@ || echo '$(1)' >$@
build/kernels.choice: Makefile
	@$(call remember,$(KERNELS) $(KERNEL_COMPILER) $(CUDA_ARCHS))
build/library.choice: FORCE
	@$(call remember,$(library_objects))
build/nv.choice: Makefile
	@$(call remember,$(NV_SOURCE))

BUILT_SOURCES = build/nv.done
build/nv.done: build/nv.choice
	$(AM_V_GEN)$(srcdir)/build-aux/fetch nv-codec-headers '$(NV_SOURCE)' build/nv-source '$(DOWNLOADS)'
	$(AM_V_at)MAKEFLAGS= $(MAKE) -s -C build/nv-source install DESTDIR= PREFIX=$(abs_builddir)/build/nv-codec-headers
	$(AM_V_at)touch $@

# ---- Programs that do not link FFmpeg

noinst_LIBRARIES = build/libtools.a
build_libtools_a_SOURCES = tools/formats.c tools/threads.c tools/workload.c
tool_libs = build/libtools.a $(library) $(system_libs)

bin_PROGRAMS = build/bin/cuda-find-fastest-device
build_bin_cuda_find_fastest_device_SOURCES = \
    tools/fastest/main.c tools/fastest/probe.c tools/fastest/report.c
build_bin_cuda_find_fastest_device_LDADD = $(tool_libs)
tools/fastest/main.o: $(srcdir)/configure.ac
dist_man1_MANS = doc/cuda-find-fastest-device.1

check_PROGRAMS = build/bin/bench
build_bin_bench_SOURCES = tools/bench/cases.c tools/bench/cells.c tools/bench/latency.c tools/bench/main.c \
    tools/bench/measure.c tools/bench/motion.c tools/bench/npp.c tools/bench/npp_toolbox.c
build_bin_bench_LDADD = $(NPP_LIBS) $(tool_libs)
tools/bench/npp.o tools/bench/npp_toolbox.o: AM_CPPFLAGS += $(NPP_CPPFLAGS)

bench: $(BUILT_SOURCES)
	@$(MAKE) build/bin/bench
	build/bin/bench -o build/bench.tsv $(BENCH)

# ---- FFmpeg

CROSS_HOST = $(host_alias)
export CROSS_HOST PACKAGE_VERSION KERNELS KERNEL_COMPILER LEAN DOWNLOADS FFMPEG_FLAGS
build_ffmpeg = MAKE='$(MAKE)' CC='$(CC)' PREFIX='$(prefix)' $(srcdir)/build-aux/build-ffmpeg

# FFmpeg's own makefile knows what is out of date.
build/ffmpeg.done: $(library) FORCE
	+@$(build_ffmpeg) '$(FFMPEG_SOURCE)' $(ffmpeg_tree) build/bin
	@[ $@ -nt $(ffmpeg_tree)/ffmpeg ] || touch $@

# The tracker is linked as ffmpeg is: with the static libraries, or with the shared ones beside it.
bin_PROGRAMS += build/bin/lavfi-vision-track
track_objects = $(call objects,objects,tools/track/*.c)
$(track_objects): AM_CPPFLAGS += -isystem $(ffmpeg_tree)
$(track_objects): | build/ffmpeg.done
build_bin_lavfi_vision_track_SOURCES =
build_bin_lavfi_vision_track_DEPENDENCIES = $(track_objects) build/libtools.a build/ffmpeg.done
build_bin_lavfi_vision_track_LDADD = $(track_objects) build/libtools.a @$(ffmpeg_tree).program $(library) $(system_libs)

graft: $(BUILT_SOURCES)
	@$(MAKE) $(library)
	$(srcdir)/build-aux/graft '$(TREE)' $(library) $(KERNELS) $(abs_builddir)/$(nv_headers)/..

ungraft:
	$(srcdir)/build-aux/graft --undo '$(TREE)'

patch:
	$(srcdir)/build-aux/patch-ffmpeg '$(TREE)'

unpatch:
	$(srcdir)/build-aux/patch-ffmpeg --undo '$(TREE)'

manifest = $(pkgdatadir)/installed-files
install-exec-local:
	+MAKE='$(MAKE)' $(srcdir)/build-aux/install-ffmpeg $(ffmpeg_tree) '$(prefix)' '$(DESTDIR)' '$(manifest)'

uninstall-local:
	$(srcdir)/build-aux/install-ffmpeg --undo '$(DESTDIR)' '$(manifest)'

# ---- Packages, into build/dist. They share a build of their own, whatever configure has chosen.

PYTHON ?= python3
redistributable = $(abs_srcdir)/build/redistributable
# With micromamba they are built for glibc 2.28, and without it for this machine's.
OLD_GLIBC ?= $(if $(shell command -v micromamba),$(abs_srcdir)/build/old-glibc)
package_compiler = $(if $(OLD_GLIBC),$(srcdir)/build-aux/old-glibc '$(OLD_GLIBC)' && CC='$(OLD_GLIBC)/cc')

wheel:
	$(package_compiler) $(PYTHON) -m pip wheel --no-deps --wheel-dir build/dist $(abs_srcdir)
	cp $(redistributable)/$(distdir)-sources.tar build/dist

deb:
	$(package_compiler) $(srcdir)/build-aux/build-redistributable $(redistributable)
	$(srcdir)/build-aux/make-deb $(redistributable)/root $(PACKAGE_VERSION) build/dist
	cp $(redistributable)/$(distdir)-sources.tar build/dist

include tests/Makefile.inc

# ---- Housekeeping

EXTRA_DIST = NEWS README.md MANIFEST.in pyproject.toml setup.py quickstart .ci .clang-format .clang-tidy cuda doc \
    fate/ref fate/tests.mak libavcodec libavfilter libavformat patches python tests tools vision \
    $(addprefix build-aux/,build-ffmpeg build-libraries build-redistributable check-releases choose-compiler \
        collect-sources compile-kernel fetch graft install-ffmpeg lean-flags lint list-filters make-deb old-glibc \
        packages patch-ffmpeg releases texi-to-markdown.py)
dist-hook:
	find $(distdir) \( -name '*.o' -o -name .dirstamp -o -name .deps -o -name __pycache__ -o -name '*.egg-info' \) -prune -exec rm -rf {} +

AM_DISTCHECK_CONFIGURE_FLAGS = --enable-lean=least --with-kernels=$(KERNELS) --with-cuda-archs=75 \
    '--with-ffmpeg=$(FFMPEG_SOURCE)' '--with-nv-codec-headers=$(NV_SOURCE)'

clean-local:
	rm -rf $(addprefix build/,bin lib objects kernels emulated sanitized races tests releases redistributable dist demo ffmpeg ffmpeg.* *.a *.choice bench.tsv)

distclean-local:
	rm -rf $(addprefix build/,downloads python mypy libraries old-glibc sources nv-* nv.done *.log)

.PHONY: FORCE bench graft ungraft patch unpatch wheel deb
