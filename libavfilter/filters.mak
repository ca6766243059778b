# SPDX-License-Identifier: LGPL-2.1-or-later
# Included by libavfilter/Makefile. The graft writes objects.mak, with a line for each filter.

LFV = lavfi-vision

LFV_OBJECTS = $(patsubst $(SRC_PATH)/libavfilter/%.c,%.o,$(wildcard $(SRC_PATH)/libavfilter/$(LFV)/*/*.c))

# Only the sources need libavformat and libavcodec.
LFV_DECODE = $(filter $(LFV)/decode/%,$(LFV_OBJECTS))
LFV_SHARED = $(filter-out $(LFV_DECODE),$(LFV_OBJECTS)) $(LFV)/library.o framesync.o

OBJS-$(CONFIG_DECODE_FILTER)      += $(LFV_DECODE)
OBJS-$(CONFIG_DECODE_CUDA_FILTER) += $(LFV_DECODE)

include $(SRC_PATH)/libavfilter/$(LFV)/objects.mak

HEADERS += $(LFV)/lavfi_vision.h

libavfilter/$(LFV)/%.o: CFLAGS += -iquote $(SRC_PATH)/libavfilter -iquote $(SRC_PATH)/libavfilter/$(LFV) \
                                  -ffp-contract=off

# The library goes into libavfilter as one object, so that what links libavfilter needs nothing new.
libavfilter/$(LFV)/library.o: $(SRC_PATH)/libavfilter/$(LFV)/library.a
	$(LD) -r -nostdlib -o $@ -Wl,--whole-archive $<

clean::
	$(RM) $(CLEANSUFFIXES:%=libavfilter/$(LFV)/%) $(CLEANSUFFIXES:%=libavfilter/$(LFV)/*/%)
