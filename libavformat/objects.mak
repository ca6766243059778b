# SPDX-License-Identifier: LGPL-2.1-or-later
# Included by libavformat/Makefile. A static build takes the SHLIBOBJS from libavcodec.

OBJS-$(CONFIG_TIFFSTACK_DEMUXER) += $(addprefix lavfi-vision/,tiffstack.o tiff_cursor.o tiff_layout.o tiff_ome.o tiff_selection.o)
OBJS-$(CONFIG_TIFFSTACK_MUXER)   += lavfi-vision/tiffstackenc.o

SHLIBOBJS-$(CONFIG_TIFFSTACK_DEMUXER) += lavfi-vision/tiff_file.o lavfi-vision/tiff_page.o
SHLIBOBJS-$(CONFIG_TIFFSTACK_MUXER)   += lavfi-vision/tiff_directory.o
