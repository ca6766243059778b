# shellcheck shell=bash
# SPDX-License-Identifier: LGPL-2.1-or-later
# bilateral_cuda and chromakey_cuda read their textures at whole coordinates, which are the corners
# of pixels. Interpolating there blurs the picture and moves it half a pixel right and down.
insert libavfilter/vf_bilateral_cuda.c before 'cuTexObjectCreate(' <<<'        tex_desc.filterMode = CU_TR_FILTER_MODE_POINT;'
insert libavfilter/vf_chromakey_cuda.c before 'cuTexObjectCreate(' <<<'        tex_desc.filterMode = CU_TR_FILTER_MODE_POINT;'
