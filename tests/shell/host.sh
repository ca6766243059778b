# shellcheck shell=bash disable=SC2154
# SPDX-License-Identifier: LGPL-2.1-or-later
# What the filters ask of the FFmpeg that they are in. With the series of patches each case gives the
# right result. With UNPATCHED set, the tree has none, and a case that needs one must name it.

pictures() {
    echo "testsrc2=s=320x240:d=0.12,format=yuv444p,noise=alls=40:allf=t,scale=${2:-98x66},format=$1"
}

md5() {
    ff -init_hw_device cuda -lavfi "$1" -f md5 -
}

# with PATCH WANT COMMAND...: it prints that, or in a tree without the patch fails and names it.
with() {
    if [ -z "${UNPATCHED-}" ]; then
        same "$("${@:3}")" "$2"
    else
        "${@:3}" >/dev/null 2>error && fail "it passed: ${*:3}"
        test -f "$PROJECT/$(grep -o -m 1 "patches/[0-9./]*-$1.patch" error)" || fail "$(cat error)"
    fi
}

# like_software PATCH SOURCE CUDA_GRAPH [SOFTWARE_GRAPH]
like_software() {
    with "$1" "$(md5 "$2,${4:-null}")" md5 "$2,$3"
}

test_the_tree_is_as_it_should_be() {
    local missing
    missing=$("$PROJECT/build-aux/patch-ffmpeg" --missing "$FFMPEG_TREE" | wc -l)
    if [ -z "${UNPATCHED-}" ]; then same "$missing" 0; else test "$missing" -ge 22; fi
}

gpu_the_filters_need_no_patch() {
    local format graph='gaussian=1.5,dilate=4,median%,crop%=80:50,blobs=otsu:max_blobs=9:track=1:stats_file=rows%,drawmarks,follow'
    for format in yuv420p yuv444p; do
        same "$(md5 "$(pictures $format 97x65),upload_cuda,$(spell "$graph"),download_cuda")" "$(md5 "$(pictures $format 97x65),$(twin='' spell "$graph")")"
        cmp rows rows_cuda
    done
    same "$(md5 "$(pictures nv12),upload_cuda,hwdownload,format=nv12")" "$(md5 "$(pictures nv12)")"
}

gpu_formats_and_transfers() {
    like_software cuda-formats "$(pictures gray16)" upload_cuda,gaussian_cuda,download_cuda gaussian
    like_software cuda-formats "$(pictures yuv420p12)" upload_cuda,download_cuda
    like_software cuda-transfer-errors "$(pictures nv12),vflip" hwupload,gaussian_cuda,download_cuda gaussian
    like_software cuda-transfer-size "$(pictures nv12 97x65)" upload_cuda,hwdownload,format=nv12
    like_software cuda-transfer-flipped "$(pictures nv12)" upload_cuda,hwdownload,format=nv12,vflip vflip
}

gpu_crop_and_vflip() {
    like_software cuda-crop "$(pictures nv12)" upload_cuda,crop=41:33:7:5,gaussian_cuda,hwdownload,format=nv12 crop=41:33:7:5,gaussian
    like_software cuda-vflip "$(pictures nv12)" upload_cuda,vflip,gaussian_cuda,download_cuda vflip,gaussian
}

gpu_stock_kernels_that_move_the_picture() {
    [ -n "${UNPATCHED-}" ] || skip 'the stock group has these'
    with cuda-half-pixel - md5 "$(pictures nv12),upload_cuda,bilateral_cuda,download_cuda"
    with cuda-half-pixel - md5 "$(pictures nv12),upload_cuda,chromakey_cuda,centroid_cuda"
    with cuda-frame-size - md5 "$(pictures nv12 97x65),upload_cuda,split,overlay_cuda,download_cuda"
}

# The stand-in's NVDEC has engines, but no session to give.
test_nvdec() {
    local video=$PROJECT/tests/data/open-gop.mp4
    LFV_STAND_IN_NVDEC=3 on_stand_in ff -v warning -lavfi "decode_cuda=$video,download_cuda" -f md5 got 2>said
    same "$(cat got)" "$(ff -i "$video" -f md5 -)"
    same "$(grep -c 'decoded on the CPU.*nvdec-damage.patch' said)" "$([ -n "${UNPATCHED-}" ] && echo 1 || echo 0)"
    [ -z "${UNPATCHED-}" ] || LFV_STAND_IN_NVDEC=3 with nvdec-damage - on_stand_in ff -lavfi "decode_cuda=$video:decoder=gpu" -f null -
}

# Frames wait for the slow graph, so many that the pool cuts them from slabs.
gpu_a_pool_that_grows() {
    local video=$PROJECT/tests/data/open-gop.mp4
    same "$(md5 "decode_cuda=$video,realtime=speed=8,download_cuda")" "$(md5 "decode=$video")"
}

# luma SOURCE GRAPH: the levels that come out, behind one of our filters.
luma() {
    ff -lavfi "$1,$2,dilate=1,convert=gray16" -f rawvideo - | numbers u2 | census
}

# 60000 * 50000 / 65535 = 45777.07. A stripe of 2000 among 3000 is 500 below its blur.
test_the_stock_twins_do_not_overflow() {
    with unsharp-overflow 4096x1000 luma "$(paint 64x64 yuv444p16 1000)" unsharp=11:11:1
    with unsharp-few-rows 64x$((100 * 256)) luma "$(paint 16x4 yuv444p 100)" unsharp
    with blend-overflow 4x45777 luma "$(paint 2x2 gray16 50000)[a];$(paint 2x2 gray16 60000)" '[a]blend=all_mode=multiply'
    if [[ -z ${UNPATCHED-} || $(<"$FFMPEG_TREE/RELEASE") == [78].* ]]; then
        with unsharp-deep-amount 8x1500 luma "$(paint 9x8 yuv444p16 '3000-1000*eq(X,4)')" unsharp=3:3:1,crop=1:8:4:0
    fi
}

piped() {
    ffmpeg -v error -lavfi decode=- -f md5 - <in.y4m
}

test_standard_input() {
    ff -lavfi "$(pictures gray)" in.y4m
    with ffmpeg-standard-input "$(ff -i in.y4m -f md5 -)" piped
}

test_tiff_needs_libtiff_or_a_patch() {
    local want
    want=$(ff -lavfi "$(pictures gray)" -f md5 -)
    ff -lavfi "$(pictures gray)" %d.tif
    if ffmpeg -hide_banner -decoders | grep -w libtiff >/dev/null; then
        same "$(ff -lavfi decode=%d.tif -f md5 -)" "$want"
    else
        with tiff-silent-errors "$want" ff -lavfi decode=%d.tif -f md5 -
    fi
}

test_ffv1() {
    ff -lavfi "$(pictures gray)" -c:v ffv1 in.mkv
    with ffv1-damage "$(ff -i in.mkv -f md5 -)" ff -lavfi decode=in.mkv -f md5 -
}

test_a_pgm_of_12_bits() {
    printf 'P5 1 1 4095\n\x03\xe8' >in.pgm
    same "$(ff -lavfi decode=in.pgm -f rawvideo - | numbers u2)" 1000
}

sizes() {
    ff -v info -lavfi decode=%d.jpg,showinfo -f null - 2>&1 | tee /dev/stderr | grep -o ' s:[0-9x]*' | xargs
}

test_frames_that_shrink() {
    ff -lavfi "$(paint 64x48 yuvj420p 100 128 128)" 1.jpg
    ff -lavfi "$(paint 32x24 yuvj420p 100 128 128)" 2.jpg
    with showinfo-changed-frames 's:64x48 s:32x24' sizes
    ff -lavfi decode=%d.jpg -c:v mjpeg out.avi 2>said && fail 'the encoder took it'
    grep "$([ -z "${UNPATCHED-}" ] && echo 'size or format of the frames has changed' || echo ffmpeg-changed-frames.patch)" said
}

# 10,000 dots, which fill makes white.
drawn() {
    rows "$(paint 400x400 gray '100*eq(mod(X,4),1)*eq(mod(Y,4),1)')" \
        'split[a][b];[b]blobs=50:max_blobs=20000[m];[a][m]copymarks,follow=400:400,drawmarks=fill:color=white,centroid=200' area
}

test_every_blob_of_a_large_record_is_drawn() {
    with large-sei 10000 drawn
}

test_a_large_table() {
    with large-sei 10000 rows "$(paint 400x400 gray '100*eq(mod(X,4),1)*eq(mod(Y,4),1)')" \
        'blobs=50:max_blobs=20000:attach_table=1:rows_only=1,centroid=50' area
}
