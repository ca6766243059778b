# SPDX-License-Identifier: LGPL-2.1-or-later
# Included by FFmpeg's tests/Makefile. Each software test and its CUDA twin share one reference.
# Every filter meets each family of formats, in three sizes. In a graph, @ stands for _cuda or nothing,
# and FORMAT for the format of its input, which must be that of its output too.

LFV_COMMA := ,
LFV_SIZES  = 1x1 33x17 321x241

# The format, the planar one that geq paints, and its maximum value. From that to this is lossless.
LFV_INTEGER = gray:gray:255 gray16le:gray16le:65535 nv12:yuv420p:255 p010le:yuv420p10le:1023 \
              yuv420p:yuv420p:255 yuva420p:yuva420p:255 yuv444p16le:yuv444p16le:65535 rgba:gbrap:255
LFV_ALL     = $(LFV_INTEGER) grayf32le:grayf32le:1
LFV_YUV     = $(filter nv12% yuv%:255,$(LFV_INTEGER))
LFV_DEEP    = $(filter p010% yuv444p16%,$(LFV_INTEGER))

lfv_part  = $(word $(2),$(subst :, ,$(1)))
lfv_cycle = ($(1)-floor(($(1))/251)*251)
lfv_wave  = $(call lfv_cycle,floor((X*X*$(1)+Y*Y*3+X*Y)/97)+N*29+$(1)*20)*$(call lfv_part,$(2),3)/250
lfv_paint = $(if $(findstring gbr,$(1)),r=$(call lfv_wave,2,$(1)):g=$(call lfv_wave,5,$(1)):b,lum=$(call lfv_wave,2,$(1)):cb=$(call lfv_wave,5,$(1)):cr)=$(call lfv_wave,7,$(1)):a=$(call lfv_wave,11,$(1))

# format, size
lfv_planar = nullsrc=s=$(2):r=5:d=0.4,format=$(call lfv_part,$(1),2),geq=$(call lfv_paint,$(1))
lfv_repack = scale=flags=bitexact+accurate_rnd+neighbor,format=$(call lfv_part,$(1),1)
lfv_source = $(call lfv_planar,$(1),$(2)),$(call lfv_repack,$(1))

# format, size, graph, suffix
lfv_chain = $(call lfv_source,$(1),$(2)),$(if $(4),hwupload$(LFV_COMMA))$(subst FORMAT,$(call lfv_part,$(1),1),$(subst @,$(4),$(3)))$(if $(4),$(LFV_COMMA)hwdownload$(LFV_COMMA)format=$(call lfv_part,$(1),1))

# The same, where the twin is FFmpeg's own and takes only planar formats. Ours gets the picture
# repacked by convert, because scale loses the last chroma column of an odd width on its way to p010.
lfv_repacked     = convert=$(call lfv_part,$(1),1),hwupload,$(2),hwdownload,format=$(call lfv_part,$(1),1),convert=$(call lfv_part,$(1),2)
lfv_planar_chain = $(call lfv_planar,$(1),$(2)),$(if $(4),$(call lfv_repacked,$(1),$(subst @,$(4),$(3))),$(subst @,,$(3)))

# formats, graph, suffix. Pictures go through one run, each its own stream; rows need a run each.
lfv_device   = $(if $(1),-init_hw_device cuda)
lfv_streams  = framecrc $(call lfv_device,$(3)) $(foreach F,$(1),$(foreach S,$(LFV_SIZES),-lavfi "$(call $(4),$(F),$(S),$(2),$(3))"))
lfv_pictures = $(call lfv_streams,$(1),$(2),$(3),lfv_chain)
lfv_stock    = $(call lfv_streams,$(1),$(2),$(3),lfv_planar_chain)
lfv_rows     = $(foreach F,$(1),$(foreach S,$(LFV_SIZES),ffmpeg $(call lfv_device,$(3)) -lavfi "$(call lfv_chain,$(F),$(S),$(2),$(3))" -f null - &&)) true

LFV_NEEDS = NULLSRC_FILTER FORMAT_FILTER GEQ_FILTER SCALE_FILTER COPYMARKS_FILTER SPLIT_FILTER TRIM_FILTER LOOP_FILTER \
            FRAMECRC_MUXER NULL_MUXER RAWVIDEO_ENCODER WRAPPED_AVFRAME_ENCODER PIPE_PROTOCOL

# name, kind, formats, and any further filter that the software test needs; the graph is in LFV_GRAPH-name
define LFV_TEST
LFV_FATE-$$(call ALLYES, $(LFV_NEEDS) GAUSSIAN_FILTER $(4)) += fate-lfv-$(1)
LFV_FATE_CUDA-$$(call ALLYES, $(LFV_NEEDS) GAUSSIAN_CUDA_FILTER HWUPLOAD_FILTER HWDOWNLOAD_FILTER) += fate-lfv-$(1)-cuda
fate-lfv-$(1):      CMD = $$(call lfv_$(2),$$($(3)),$$(LFV_GRAPH-$(1)),)
fate-lfv-$(1)-cuda: CMD = $$(call lfv_$(2),$$($(3)),$$(LFV_GRAPH-$(1)),_cuda)
fate-lfv-$(1) fate-lfv-$(1)-cuda: REF = $(SRC_PATH)/tests/lavfi-vision/ref/$(1)
endef

LFV_24_TAPS = -12|-11|-10|-9|-8|-7|-6|-5|-4|-3|-2|-1|60|1|2|3|4|5|6|7|8|9|10|11

# The first frame twice, and moved the second time.
LFV_MOVED = trim=end_frame=1,loop=1:1,warp@=1|0|1.3|0|1|-0.6:border=mirror:enable=n

LFV_GRAPH-gaussian         = gaussian@=2
LFV_GRAPH-gaussian-wide    = gaussian@=sigma=20:sigmaV=0.7:border=wrap:planes=5
LFV_GRAPH-separable        = separable@=row=-1|0|1.5:column=0.25|0.5:bias=0.25:border=zero
LFV_GRAPH-dilate           = dilate@=3
LFV_GRAPH-dilate-disk      = dilate@=size=15x9:shape=disk:border=reflect:planes=15
LFV_GRAPH-erode            = erode@=size=20x7:anchor_x=3:iterations=2
LFV_GRAPH-morphology       = morphology@=mode=tophat:mask=0110|1111|0010:border=replicate
LFV_GRAPH-scalespace       = scalespace@=sigmas=1|1.6|4[a][b][c];[b][a]copymarks[d];[d][c]copymarks,scalespace@=1|2:mode=dog
LFV_GRAPH-binarize         = binarize@=otsu
LFV_GRAPH-binarize-local   = binarize@=window=15:offset=2.5:invert=1
LFV_GRAPH-background       = background@=0.25
LFV_GRAPH-blend            = split[a][b];[b]erode@=9:planes=15[c];[a][c]blend@=difference:grainextract:xor:c1_opacity=0.3:c3_opacity=0.6
LFV_GRAPH-convert          = convert@=bgra,convert@=p010le:matrix=bt709:range=full,convert@=FORMAT
LFV_GRAPH-convert-gray     = convert@=gray16le,convert@=FORMAT
LFV_GRAPH-drawmarks        = split[a][b];[b]gaussian@=3,blobs@=otsu:track=1:max_blobs=20[m];[a][m]copymarks,drawmarks@
LFV_GRAPH-follow           = blobs@=otsu,follow@=smooth=0.5,drawmarks@=marks=cross+box
LFV_GRAPH-centroid         = centroid@=otsu:weight=excess:roi_x=-2:roi_shape=ellipse:stats_file=-
LFV_GRAPH-blobs            = blobs@=invert=1:weight=intensity:max_blobs=3:track=1:stats_file=-
LFV_GRAPH-binarize-hue     = binarize@=hue=300|60:saturation=0.3|1:value=0.2|0.9
LFV_GRAPH-binarize-red     = binarize@=otsu:component=r
LFV_GRAPH-background-dark  = background@=0.25:sign=darker
LFV_GRAPH-background-gain  = background@=0.25:gain=1
LFV_GRAPH-centroid-preview = centroid@=noise:snr=0.5:roi_points=-1|-1|300.5|40|20|230:output=preview
LFV_GRAPH-centroid-grid    = centroid@=otsu:roi_w=330:roi_h=250:grid=3x2:roi_shape=ellipse:stats_file=-
LFV_GRAPH-blobs-mask       = blobs@=otsu:min_area=20:edge=drop:output=mask
LFV_GRAPH-blobs-count      = blobs@=otsu:max_blobs=2:count=3:stats_file=-
LFV_GRAPH-blobs-features   = split[a][c];[c]erode@[b];[a][b]blobs@=otsu:max_area=40:max_blobs=2:shape=1:outline=1:intensity=1:stats_format=jsonl:stats_file=-
LFV_GRAPH-blobs-labels     = blobs@=otsu:min_area=2:output=labels,convert@=FORMAT:range=full
LFV_GRAPH-distance         = distance@=otsu:scale=4000.5,convert@=FORMAT:range=full
LFV_GRAPH-spots            = spots@=7:threshold=1:max_spots=3:track=1:stats_file=-
LFV_GRAPH-spots-mask       = spots@=5:threshold=1:invert=1:edge=drop:roi_shape=ellipse:output=mask
LFV_GRAPH-drawmarks-shapes = blobs@=otsu:max_blobs=20:outline=1,drawmarks@=outline,spots@=threshold=1:max_spots=20,drawmarks@=fill:color=red
LFV_GRAPH-blobs-split      = blobs@=otsu:fill_holes=1:split=0.5:max_blobs=8:shape=1:stats_file=-
LFV_GRAPH-clahe            = clahe@=3:2x2
LFV_GRAPH-corners          = $(LFV_MOVED),corners@=3:track=1:window=9:stats_file=-
LFV_GRAPH-warp-lenses      = warp@=camera=90|95|60|40:distortion=0.4|-0.1|0.002|-0.001|0.02|0.7|0|0.03|0.002|0|0.001|0|0.01|-0.02,warp@=camera=90|95|60|40:lens=fisheye:distortion=-0.05|0.02|0|0.002
LFV_GRAPH-canny            = canny@=40:300:norm=l2
LFV_GRAPH-warp             = warp@=0.9|0.3|-2|-0.2|1.1|1.5|0.001|-0.0005|1:camera=300|310|160|120:distortion=-0.3|0.1|0.002|-0.001|0.02
LFV_GRAPH-warp-resize      = warp@=w=50:h=37,warp@=0.8|0.6|0|-0.6|0.8|9:interp=nearest:border=mirror
LFV_GRAPH-warp-lanczos     = warp@=1|0|0.3|0|1|-2.6:interp=lanczos,warp@=0.9|0.3|-2|-0.2|1.1|1.5:interp=lanczos:border=wrap
LFV_GRAPH-register         = $(LFV_MOVED),register@
LFV_GRAPH-register-affine  = $(LFV_MOVED),register@=model=affine:interp=linear:stats_file=-
LFV_GRAPH-match            = $(LFV_MOVED),match@=x=9:y=3:w=15:h=11:max_matches=2:track=1:stats_file=-
LFV_GRAPH-piv              = $(LFV_MOVED),piv@=roi_w=40:roi_h=24:stats_file=-
LFV_GRAPH-piv-arrows       = $(LFV_MOVED),piv@=roi_w=120:roi_h=70,drawmarks@=arrow_scale=3
LFV_GRAPH-median           = median@=1:planes=7,median@=2,median@=3:planes=9
LFV_GRAPH-median-wide      = median@=6:radiusV=2:percentile=0.3
LFV_GRAPH-avgblur          = avgblur@=2:sizeY=1,avgblur@=20:planes=13:sizeY=5
LFV_GRAPH-convolution      = convolution@=0|-1|0|-1|5|-1|0|-1|0:$(LFV_24_TAPS)|12:$(LFV_24_TAPS)|300|$(LFV_24_TAPS):2rdiv=0.002:2bias=7.5
LFV_GRAPH-sobel            = sobel@=scale=0.3:delta=2
LFV_GRAPH-prewitt          = prewitt@=planes=5
LFV_GRAPH-scharr           = scharr@=scale=1.7:delta=-3
LFV_GRAPH-unsharp          = unsharp@=7:3:0.4:5:9:-0.4,erode@=1:planes=15
LFV_GRAPH-unsharp-deep     = $(LFV_GRAPH-unsharp)
LFV_GRAPH-lut              = lut@=negval:gammaval(0.6):val*1.5-20:maxval-val/3
LFV_GRAPH-maskedmerge      = split=3[a][b][c];[b]erode@=9:planes=15[d];[c]dilate@=5[e];[a][d][e]maskedmerge@=planes=11
LFV_GRAPH-crop             = crop@=iw*0.7:ih*0.6:4+6*n:y=x/2:exact=1

$(foreach T,gaussian gaussian-wide separable dilate dilate-disk erode morphology,$(eval $(call LFV_TEST,$(T),pictures,LFV_ALL)))
$(foreach T,scalespace binarize binarize-local background convert convert-gray drawmarks follow,$(eval $(call LFV_TEST,$(T),pictures,LFV_INTEGER)))
$(foreach T,binarize-hue binarize-red background-dark background-gain centroid-preview blobs-mask,$(eval $(call LFV_TEST,$(T),pictures,LFV_INTEGER)))
$(foreach T,blobs-labels distance spots-mask drawmarks-shapes,$(eval $(call LFV_TEST,$(T),pictures,LFV_INTEGER)))
$(foreach T,canny warp warp-resize warp-lanczos warp-lenses clahe register piv-arrows,$(eval $(call LFV_TEST,$(T),pictures,LFV_INTEGER)))
$(eval $(call LFV_TEST,blend,stock,LFV_INTEGER,BLEND_FILTER))
$(eval $(call LFV_TEST,median,stock,LFV_INTEGER,MEDIAN_FILTER))
$(eval $(call LFV_TEST,median-wide,stock,LFV_INTEGER,MEDIAN_FILTER))
$(eval $(call LFV_TEST,avgblur,stock,LFV_INTEGER,AVGBLUR_FILTER))
$(eval $(call LFV_TEST,convolution,stock,LFV_INTEGER,CONVOLUTION_FILTER))
$(eval $(call LFV_TEST,sobel,stock,LFV_INTEGER,SOBEL_FILTER))
$(eval $(call LFV_TEST,prewitt,stock,LFV_INTEGER,PREWITT_FILTER))
$(eval $(call LFV_TEST,scharr,stock,LFV_INTEGER,SCHARR_FILTER))
$(eval $(call LFV_TEST,unsharp,stock,LFV_YUV,UNSHARP_FILTER))
$(eval $(call LFV_TEST,unsharp-deep,stock,LFV_DEEP,UNSHARP_FILTER))
$(eval $(call LFV_TEST,lut,stock,LFV_INTEGER,LUT_FILTER))
$(eval $(call LFV_TEST,maskedmerge,stock,LFV_INTEGER,MASKEDMERGE_FILTER))
$(eval $(call LFV_TEST,crop,stock,LFV_INTEGER,CROP_FILTER))
$(foreach T,centroid centroid-grid blobs blobs-count blobs-features spots register-affine match piv blobs-split corners,$(eval $(call LFV_TEST,$(T),rows,LFV_INTEGER)))

# Without a patch, FFmpeg's unsharp writes nothing to a picture of very few rows.
fate-lfv-unsharp fate-lfv-unsharp-cuda fate-lfv-unsharp-deep fate-lfv-unsharp-deep-cuda: LFV_SIZES = 33x17 321x241

# A window and a template must fit.
$(foreach T,match piv piv-arrows,fate-lfv-$(T) fate-lfv-$(T)-cuda): LFV_SIZES = 33x17 129x75
$(foreach T,register register-affine blobs-split clahe corners warp-lenses,fate-lfv-$(T) fate-lfv-$(T)-cuda): LFV_SIZES = 1x1 33x17 129x75

# Before 9.0, its amount is 256 times too small above 8 bits. Ours is the same in every release.
ifneq ($(filter 7.% 8.%,$(shell cat $(SRC_PATH)/RELEASE)),)
LFV_FATE-yes := $(filter-out fate-lfv-unsharp-deep,$(LFV_FATE-yes))
endif

FATE_FFMPEG += $(LFV_FATE-yes)
FATE_HW-yes += $(LFV_FATE_CUDA-yes)
$(LFV_FATE_CUDA-yes): ffmpeg$(PROGSSUF)$(EXESUF)

fate-lfv: $(LFV_FATE-yes)
fate-lfv-cuda: $(LFV_FATE_CUDA-yes)
