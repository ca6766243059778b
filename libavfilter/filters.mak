# SPDX-License-Identifier: LGPL-2.1-or-later
# Included by libavfilter/Makefile. Each line of the list gives a source file and its filters.

LFV = lavfi-vision

LFV_FILTERS = background:BACKGROUND binarize:BINARIZE blobs:BLOBS centroid:CENTROID \
              drawmarks:DRAWMARKS follow:FOLLOW gaussian:GAUSSIAN scalespace:SCALESPACE \
              separable:SEPARABLE morphology:DILATE morphology:ERODE morphology:MORPHOLOGY

LFV_SHARED = $(patsubst $(SRC_PATH)/libavfilter/%.c,%.o,$(wildcard $(SRC_PATH)/libavfilter/$(LFV)/*/*.c)) \
             $(LFV)/library.o

define LFV_PAIR
OBJS-$$(CONFIG_$(word 2,$(1))_FILTER)      += $(LFV)/vf_$(word 1,$(1))_cuda.o $(LFV_SHARED)
OBJS-$$(CONFIG_$(word 2,$(1))_CUDA_FILTER) += $(LFV)/vf_$(word 1,$(1))_cuda.o $(LFV_SHARED)
endef

$(foreach F,$(LFV_FILTERS),$(eval $(call LFV_PAIR,$(subst :, ,$(F)))))
OBJS-$(CONFIG_COPYMARKS_FILTER) += $(LFV)/vf_copymarks.o $(LFV_SHARED)

HEADERS += $(LFV)/lavfi_vision.h

libavfilter/$(LFV)/%.o: CFLAGS += -iquote $(SRC_PATH)/libavfilter -iquote $(SRC_PATH)/libavfilter/$(LFV) \
                                  -ffp-contract=off

# The library goes into libavfilter as one object, so that what links libavfilter needs nothing new.
libavfilter/$(LFV)/library.o: $(SRC_PATH)/libavfilter/$(LFV)/library.a
	$(LD) -r -nostdlib -o $@ -Wl,--whole-archive $<

clean::
	$(RM) $(CLEANSUFFIXES:%=libavfilter/$(LFV)/%) $(CLEANSUFFIXES:%=libavfilter/$(LFV)/*/%)
