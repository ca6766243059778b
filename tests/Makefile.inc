# SPDX-License-Identifier: LGPL-2.1-or-later
# Included by Makefile.am.

sanitize = -O1 -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer
ffmpeg_cppflags = $(AM_CPPFLAGS) -isystem $(ffmpeg_tree)
filter_cppflags = -iquote $(srcdir)/libavfilter -isystem $(ffmpeg_tree) -isystem $(ffmpeg_tree)/libavfilter
response_file = @$(ffmpeg_tree).link

check_PROGRAMS += build/tests/harness
build_tests_harness_SOURCES =
build_tests_harness_DEPENDENCIES = $(call objects,objects,tests/harness/*.c) build/libtools.a $(library)
build_tests_harness_LDADD = $(build_tests_harness_DEPENDENCIES) $(system_libs)

check_PROGRAMS += build/tests/ranking
build_tests_ranking_SOURCES = tests/ranking.c tools/fastest/report.c
build_tests_ranking_LDADD = -lm

check_PROGRAMS += build/tests/graphs
build_tests_graphs_SOURCES = tests/api/graph.c tests/api/graphs.c tests/api/instances.c \
    tests/api/encoding.c tests/api/results.c
build_tests_graphs_CPPFLAGS = $(ffmpeg_cppflags)
build_tests_graphs_LDADD = $(response_file) $(system_libs)
build_tests_graphs_DEPENDENCIES = $(ffmpeg_tree)/libavfilter/libavfilter.a

# The manual's programs.
examples = build/tests/read_records build/tests/camera_buffers build/tests/own_cuda
$(examples): build/tests/%: $(srcdir)/doc/%.c $(build_tests_graphs_DEPENDENCIES)
	$(AM_V_CCLD)$(MKDIR_P) $(@D) && $(COMPILE) $(ffmpeg_cppflags) -I$(srcdir) -o $@ $< $(build_tests_graphs_LDADD)

# All of our C once more, under the sanitizers. Linked first, it takes the place of FFmpeg's copy.
build/sanitized/%.o: $(srcdir)/%.c
	$(compile) $(filter_cppflags) $(sanitize)

sanitized_sources = $(library_sources) libavfilter/*.c libavfilter/*/*.c tests/sanitized/*.c tests/harness/*.c \
    tests/api/graph.c tests/api/source.c tools/formats.c \
    $(if $(findstring --enable-libtiff,$(FFMPEG_FLAGS)),libavcodec/*.c libavformat/*.c)
sanitized_objects = $(filter-out %/harness/main.o %/harness/batches.o,$(call objects,sanitized,$(sanitized_sources))) $(kernel_objects)

check_PROGRAMS += build/tests/sanitized
build_tests_sanitized_SOURCES =
build_tests_sanitized_LDFLAGS = $(sanitize)
build_tests_sanitized_DEPENDENCIES = $(sanitized_objects) $(build_tests_graphs_DEPENDENCIES)
build_tests_sanitized_LDADD = $(sanitized_objects) $(build_tests_graphs_LDADD)

# What the threads of decode run, under ThreadSanitizer. That must also see libavutil count references.
build/races/%.o: $(srcdir)/%.c
	$(compile) $(filter_cppflags) -fsanitize=thread
build/races/buffer.o: $(ffmpeg_tree)/libavutil/buffer.c
	$(compile) -iquote $(ffmpeg_tree) $(filter_cppflags) -w -fsanitize=thread

races_objects = build/races/buffer.o $(call objects,races,tests/races.c tests/api/graph.c tests/api/source.c \
    libavfilter/vsrc_*.c libavfilter/decode/*.c libavfilter/transfer/*.c)

check_PROGRAMS += build/tests/races
build_tests_races_SOURCES =
build_tests_races_LDFLAGS = -fsanitize=thread
build_tests_races_DEPENDENCIES = $(races_objects) $(build_tests_graphs_DEPENDENCIES)
build_tests_races_LDADD = $(races_objects) $(build_tests_graphs_LDADD)

# The kernels once more, for the CPU. A build without kernels has no PTX, and needs none of them.
build/emulated/%.o: $(srcdir)/%.cu build/kernels/%.o $(srcdir)/tests/stand-in/list-kernels
	$(AM_V_GEN)$(MKDIR_P) $(@D) && $(srcdir)/tests/stand-in/list-kernels $*.cu build/kernels/$*.90.ptx >$(@:.o=.cc) && \
	    $(CXX) -std=c++17 -O2 -fPIC -ffp-contract=off -fno-strict-aliasing -fno-exceptions -Wno-narrowing \
	    -iquote $(srcdir) -MMD -MP -c -o $@ $(@:.o=.cc)
emulated_objects = $(if $(filter none,$(KERNELS)),,$(call objects,emulated,cuda/*/*.cu))

stand_ins = build/tests/stand-in/libcuda.so.1 build/tests/stand-in/libnvcuvid.so.1
check_DATA = $(examples) $(stand_ins)
stand_in = $(AM_V_GEN)$(MKDIR_P) $(@D) && \
    $(srcdir)/tests/stand-in/unused-calls $(nv_headers)/ffnvcodec/dynlink_loader.h >$@.c && \
    $(CC) $(AM_CPPFLAGS) $(AM_CFLAGS) $(CFLAGS) -shared -Wl,-Bsymbolic -o $@ $^ $@.c -lm -lpthread
build/tests/stand-in/libcuda.so.1: $(call objects,objects,$(addprefix tests/stand-in/,driver.c emulator.c exchanges.c)) \
    $(emulated_objects)
	$(stand_in)
build/tests/stand-in/libnvcuvid.so.1: $(call objects,objects,tests/stand-in/nvdec.c)
	$(stand_in)
# Its threads switch stacks, which a shadow stack would not follow.
build/objects/tests/stand-in/emulator.o: AM_CFLAGS += -fcf-protection=none

test-programs: $(check_PROGRAMS) $(check_DATA)

check-local:
	$(srcdir)/tests/run

fate: all $(stand_ins)
	$(srcdir)/tests/run fate

RELEASES = 9.0 8.1 7.1 9.0-unpatched 8.1-unpatched 7.1-unpatched
check-releases: $(BUILT_SOURCES)
	@$(MAKE) $(library) $(stand_ins)
	+@MAKE='$(MAKE)' CC='$(CC)' PREFIX='$(prefix)' $(srcdir)/build-aux/check-releases $(RELEASES)

.PHONY: test-programs fate check-releases
