# SPDX-License-Identifier: LGPL-2.1-or-later

ffmpeg_tree = build/ffmpeg
nv_headers = build/nv-codec-headers/include
DOWNLOADS ?= $(abs_builddir)/build/downloads

AM_CPPFLAGS = -D_GNU_SOURCE -iquote $(srcdir) -isystem $(nv_headers)
# Contraction would make results depend on the processor.
AM_CFLAGS = -std=gnu17 -fPIC -ffp-contract=off $(NO_JAM) -Wall -Wextra -Wno-unused-parameter -Wshadow \
    -Wno-missing-field-initializers -Wmissing-prototypes -Wstrict-prototypes -Wvla $(WERROR)

system_libs = -lm -ldl -lpthread

# ---- The library: core/ and cuda/

library_c = \
    core/background.c core/binarize.c core/blobs.c core/centroid.c core/convolve.c \
    core/convolve_plan.c core/draw.c core/error.c core/exact.c core/gray.c core/image.c \
    core/match.c core/morphology.c core/morphology_plan.c core/parse.c core/result.c \
    core/selection.c core/sketch.c core/subtract.c core/taps.c core/task.c core/timing.c \
    core/tracker.c \
    cuda/backend.c cuda/blobs.c cuda/centroid.c cuda/convolve.c cuda/device.c cuda/draw.c \
    cuda/fragments.c cuda/launch.c cuda/map.c cuda/morphology.c cuda/planes.c cuda/program.c \
    cuda/selection.c cuda/stopwatch.c
kernels = \
    cuda/kernels/banded.cu cuda/kernels/blur.cu cuda/kernels/centroid.cu cuda/kernels/chords.cu \
    cuda/kernels/direct.cu cuda/kernels/draw.cu cuda/kernels/label.cu cuda/kernels/moments.cu \
    cuda/kernels/otsu.cu cuda/kernels/point.cu cuda/kernels/publish.cu cuda/kernels/rect.cu \
    cuda/kernels/square.cu cuda/kernels/tally.cu cuda/kernels/tiles.cu cuda/kernels/window.cu

library = build/liblavfi-vision.a
noinst_LIBRARIES = build/liblavfi-vision.a build/libtools.a
build_liblavfi_vision_a_SOURCES = $(library_c) $(kernels)

SUFFIXES = .cu
.cu.o:
	$(AM_V_GEN)$(srcdir)/build-aux/compile-kernel $(KERNELS) '$(KERNEL_COMPILER)' '$(CUDA_ARCHS)' \
	    $< build/kernels/$(*F).s -I$(srcdir) $(KERNEL_WERROR) && $(CC) -c -o $@ build/kernels/$(*F).s

$(kernels:.cu=.o) tools/bench/floor.o: build/kernels.choice $(srcdir)/build-aux/compile-kernel \
    $(wildcard $(srcdir)/cuda/kernels/*.cuh) \
    $(addprefix $(srcdir)/,cuda/args.h core/border.h core/common.h core/estimate.h core/gate.h \
                           core/otsu.h core/stroke.h)

# Each of these files changes only when what it records does.
remember = $(MKDIR_P) build && echo '$(1)' | cmp -s - $@ || echo '$(1)' >$@
build/kernels.choice: Makefile
	@$(call remember,$(KERNELS) $(KERNEL_COMPILER) $(CUDA_ARCHS))
build/nv.choice: Makefile
	@$(call remember,$(NV_SOURCE))

BUILT_SOURCES = build/nv.done
build/nv.done: build/nv.choice
	$(AM_V_GEN)$(srcdir)/build-aux/fetch nv-codec-headers '$(NV_SOURCE)' build/nv-source '$(DOWNLOADS)'
	$(AM_V_at)MAKEFLAGS= $(MAKE) -s -C build/nv-source install DESTDIR= PREFIX=$(abs_builddir)/build/nv-codec-headers
	$(AM_V_at)touch $@

# ---- Programs that need no FFmpeg

build_libtools_a_SOURCES = tools/formats.c tools/threads.c tools/workload.c
tool_libs = build/libtools.a $(library) $(system_libs)

bin_PROGRAMS = build/bin/cuda-find-fastest-device
build_bin_cuda_find_fastest_device_SOURCES = \
    tools/fastest/main.c tools/fastest/probe.c tools/fastest/report.c
build_bin_cuda_find_fastest_device_LDADD = $(tool_libs)
dist_man1_MANS = doc/cuda-find-fastest-device.1

check_PROGRAMS = build/bin/bench
build_bin_bench_SOURCES = tools/bench/cases.c tools/bench/floor.cu tools/bench/latency.c \
    tools/bench/main.c tools/bench/measure.c tools/bench/npp.c
build_bin_bench_LDADD = $(NPP_LIBS) $(tool_libs)
tools/bench/npp.o: AM_CPPFLAGS += $(NPP_CPPFLAGS)

bench: $(BUILT_SOURCES)
	@$(MAKE) build/bin/bench
	build/bin/bench -o build/bench.tsv $(BENCH)

# ---- FFmpeg

export KERNELS KERNEL_COMPILER LEAN DOWNLOADS FFMPEG_FLAGS
build_ffmpeg = MAKE='$(MAKE)' CC='$(CC)' PREFIX='$(prefix)' $(srcdir)/build-aux/build-ffmpeg

all-local: $(library)
	+@$(build_ffmpeg) '$(FFMPEG_SOURCE)' $(ffmpeg_tree) build/bin

graft: $(BUILT_SOURCES)
	@$(MAKE) $(library)
	$(srcdir)/build-aux/graft '$(TREE)' $(library) $(KERNELS) $(abs_builddir)/$(nv_headers)/..

ungraft:
	$(srcdir)/build-aux/graft --undo '$(TREE)'

manifest = $(pkgdatadir)/installed-files
install-exec-local:
	+MAKE='$(MAKE)' $(srcdir)/build-aux/install-ffmpeg $(ffmpeg_tree) '$(prefix)' '$(DESTDIR)' '$(manifest)'

uninstall-local:
	$(srcdir)/build-aux/install-ffmpeg --undo '$(DESTDIR)' '$(manifest)'

include tests/Makefile.inc

# ---- Housekeeping

EXTRA_DIST = README.md quickstart .ci .clang-format .clang-tidy core cuda doc \
    fate/ref fate/tests.mak libavfilter tests tools \
    $(addprefix build-aux/,build-ffmpeg check-releases compile-kernel fetch graft install-ffmpeg \
                           lean-flags lint mend-ffmpeg packages)
dist-hook:
	find $(distdir) \( -name '*.o' -o -name .dirstamp -o -name .deps \) -prune -exec rm -rf {} +

AM_DISTCHECK_CONFIGURE_FLAGS = --enable-lean --with-kernels=$(KERNELS) --with-cuda-archs=75 \
    '--with-ffmpeg=$(FFMPEG_SOURCE)' '--with-nv-codec-headers=$(NV_SOURCE)'

clean-local:
	rm -rf $(addprefix build/,bin kernels tests releases demo ffmpeg ffmpeg.* *.choice bench.tsv)

distclean-local:
	rm -rf $(addprefix build/,downloads nv-* nv.done *.log)

.PHONY: bench graft ungraft
