# SPDX-License-Identifier: LGPL-2.1-or-later
# Included by libavcodec/Makefile.

OBJS-$(CONFIG_LIBTIFF_DECODER)  += $(addprefix lavfi-vision/,libtiffdec.o tiff_file.o tiff_page.o)
OBJS-$(CONFIG_TIFFPAGE_ENCODER) += $(addprefix lavfi-vision/,tiffpageenc.o tiff_directory.o)
