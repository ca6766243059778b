# shellcheck shell=bash disable=SC2154
# SPDX-License-Identifier: LGPL-2.1-or-later
# upload_cuda and download_cuda. They run no kernels, so most of this needs no GPU.

# pattern SIZE FORMAT
pattern() {
    echo "testsrc2=s=640x480:d=0.2,format=yuva444p,noise=alls=40:allf=t,scale=$1,format=$2"
}

# sums GRAPH...: the size and checksum of each frame of each graph.
sums() {
    local graph arguments=()
    for graph; do
        arguments+=(-lavfi "$graph")
    done
    on_any_gpu ff "${arguments[@]}" -f framecrc - | grep -v '^#' | sort -s -n -k1,1
}

test_a_round_trip_loses_nothing() {
    local pair size ours=() stock=()
    for pair in gray gray10le gray14le gray16le grayf32le nv12 p010le yuv410p yuv420p yuv420p12le yuva444p16le bgra \
        yuvj420p:yuvj420p gray16be:gray16le rgb24:bgr0 gbrp:bgr0 pal8:bgra monob:gray yuyv422:yuv422p nv21:yuv420p; do
        for size in 2x2 34x17; do
            ours+=("$(pattern $size "${pair%:*}"),upload_cuda,download_cuda")
            stock+=("$(pattern $size "${pair%:*}"),scale,format=${pair#*:}")
        done
    done
    same "$(sums "${ours[@]}")" "$(sums "${stock[@]}")"
}

test_large_frames_are_copied_by_several_threads() {
    local source
    source=$(pattern 1921x1083 yuv420p)
    same "$(on_any_gpu ff -filter_complex_threads 5 -lavfi "$source,upload_cuda,download_cuda" -f md5 -)" "$(ff -lavfi "$source" -f md5 -)"
}

test_frames_that_are_held_do_not_overlap() {
    local source=testsrc2=s=98x66:d=8,noise=alls=20:allf=t
    same "$(on_any_gpu ff -lavfi $source,upload_cuda,loop=1:200,download_cuda -f md5 -)" "$(ff -lavfi $source,loop=1:200 -f md5 -)"
}

test_beside_stock_filters() {
    local source
    source=$(pattern 64x48 nv12)
    same "$(sums "$source,vflip,upload_cuda,download_cuda" "$source,upload_cuda,hwdownload,format=nv12" \
        "$source,hwupload_cuda,upload_cuda,download_cuda" "$source,upload_cuda,crop=20:10:8:4,download_cuda" \
        "$source,upload_cuda,download_cuda,upload_cuda,download_cuda" "$source,upload_cuda,download_cuda,format=gray" \
        "$source,loop=10:5,upload_cuda,download_cuda,loop=1:50" 'color=red:s=8x8:d=0.04,upload_cuda,download_cuda')" \
        "$(sums "$source,vflip" "$source" "$source" "$source,crop=20:10:8:4" "$source" "$source,format=gray" \
            "$source,loop=10:5,loop=1:50" 'color=red:s=8x8:d=0.04,format=yuv420p')"
}

test_the_format_is_found_through_the_graph() {
    ff -lavfi "$(pattern 64x48 gray16le)" -c:v ffv1 in.mkv
    on_any_gpu ff -i in.mkv -vf 'scale=32:24,upload_cuda,split[a][b];[b]nullsink;[a]download_cuda' -c:v ffv1 out.mkv
    same "$(ffprobe -v error -show_entries stream=pix_fmt -of csv=p=0 out.mkv)" gray16le
}

test_the_range_is_kept() {
    on_any_gpu ff -lavfi "$(pattern 64x48 yuvj420p),upload_cuda,download_cuda" -c:v ffv1 out.mkv
    same "$(ffprobe -v error -show_entries stream=color_range -of csv=p=0 out.mkv)" pc
    same "$(ff -i out.mkv -f md5 -)" "$(ff -lavfi "$(pattern 64x48 yuvj420p)" -f md5 -)"
}

test_two_uploads_share_a_context() {
    on_stand_in ff -lavfi 'color=d=0.04,upload_cuda[a];color=d=0.04,upload_cuda=0[b];[a][b]blend_cuda' -f null -
    refused 'different CUDA devices' \
        on_stand_in ff -lavfi 'color=d=0.04,upload_cuda[a];color=d=0.04,upload_cuda=1[b];[a][b]blend_cuda' -f null -
}

test_refusals() {
    refused 'No CUDA frame holds the pixel format ya16le without loss.*format=gray16' on_stand_in ff -lavfi "$(pattern 8x8 ya16le),upload_cuda" -f null -
    refused 'rgb48le is not supported. Put convert_cuda=gray16' on_stand_in ff -lavfi "$(pattern 8x8 rgb48le),upload_cuda,centroid_cuda" -f null -
    refused 'software frames already' on_stand_in ff -lavfi color=d=0.04,download_cuda -f null -
    LFV_STAND_IN='' on_stand_in ff -lavfi color=d=0.04,upload_cuda -f null - 2>error && return 1
    grep -q 'Cannot open GPU 0' error
}

gpu_behind_nvdec_and_a_conversion() {
    needs_real_gpu NVDEC
    needs encoder libx264
    ff -lavfi "$(pattern 320x180 yuv420p)" -c:v libx264 in.mp4
    same "$(decode in.mp4 download_cuda -f md5 -)" "$(ff -i in.mp4 -pix_fmt nv12 -f md5 -)"
    same "$(decode in.mp4 convert=gray16le,gaussian,download_cuda -f md5 -)" "$(ff -i in.mp4 -vf convert=gray16le,gaussian -f md5 -)"
}
