# shellcheck shell=bash disable=SC2154
# SPDX-License-Identifier: LGPL-2.1-or-later
# CUDA frames among FFmpeg's own filters. The same graph in software is the reference.

pictures() {
    echo "testsrc2=s=640x480:d=0.2,format=yuv444p,noise=alls=40:allf=t,scale=${2:-98x66},format=$1"
}

# checksums COMMAND...: it is given the graphs on standard input, one to a line.
checksums() {
    local graph arguments=()
    while read -r graph; do
        arguments+=(-lavfi "$graph")
    done
    "$@" "${arguments[@]}" -f framecrc - | grep -v '^#' | sort -s -n -k1,1
}

test_crop_and_vflip_give_the_frames_of_software() {
    local format graph
    for format in gray nv12 yuv420p p010le bgr0; do
        for graph in crop=41:33:7:5 crop=60:40:4*n:2*n,crop=iw/2:ih/2:6:8 vflip vflip,crop=30:20:4:2,vflip 'vflip=enable=n-2'; do
            echo "$(pictures $format),$graph" >>software
            echo "$(pictures $format),hwupload,$graph,hwdownload,format=$format" >>uploaded
        done
    done
    checksums ff <software >want
    checksums on_any_gpu ff -init_hw_device cuda <uploaded >got
    diff want got
}

# Each keeps a bright square where it is, and bright.
ours=(gaussian%=1 scalespace%=1 'separable%=1|2|1' dilate% erode% morphology%=open binarize%=128 background%=0 convert%=yuv420p
    centroid% blobs% 'centroid%,drawmarks%=color=white' 'centroid%,follow%=w=160:h=120' 'split[a#][b#];[a#][b#]blend%=all_mode=average'
    median% avgblur% 'convolution%=1 1 1 1 1 1 1 1 1' unsharp% lut% crop%=300:240:8:6 warp%=w=200:h=180
    'split=3[a#][b#][e#];[a#][b#][e#]maskedmerge%')

# geometry TWIN GRAPH...: for each graph, the picture's width and height, and the place of the square.
geometry() {
    local graph i=0 arguments=() source
    source="$(frames=4 paint 322x262 yuv420p '16+200*between(X,110,139)*between(Y,60,79)*gte(N,2)' 128 128)${1:+,hwupload}"
    for graph in "${@:2}"; do
        graph=${graph//#/$i}
        arguments+=(-lavfi "$source,${graph//%/$1},centroid$1=110:projections=1:stats_format=jsonl:stats_file=$((i++)).jsonl")
    done
    ff ${1:+-init_hw_device cuda} "${arguments[@]}" -f null -
    for ((i = 0; i < $# - 1; i++)); do
        tail -n 1 $i.jsonl | sed -E 's/.*"x":([^,]*),"y":([^,]*),.*"column_sums":\[(.*)\],"row_sums":\[(.*)\].*/\1 \2 \3 \4/' |
            awk '{ print split($3, list, ","), split($4, list, ","), $1, $2 }'
    done
}

# beside CUDA_FILTER SOFTWARE_FILTER: each of ours before and after it, and it after crop and vflip.
beside() {
    local own cuda=() software=()
    for own in "${ours[@]}" crop=iw-40:ih-30:30:10 vflip; do
        cuda+=("$own,$1" "$1,$own")
        software+=("$own,$2" "$2,$own")
    done
    geometry '' "${software[@]}" >want
    geometry _cuda "${cuda[@]}" >got
    printf '%s\n' "${cuda[@]}" | paste want got - |
        awk '$3 == "null" || $1 != $5 || $2 != $6 || ($3 - $7) ^ 2 + ($4 - $8) ^ 2 > 1 { print; bad = 1 } END { exit bad }'
}

# Where a filter has no twin in this build, it changes no geometry.
gpu_beside_each_stock_filter() {
    local cuda software failed=
    needs_real_gpu "FFmpeg's own kernels"
    while read -r cuda software; do
        [[ $cuda =~ [a-z]+_cuda ]] && ! ffmpeg -hide_banner -filters | grep -w "${BASH_REMATCH[0]}" >/dev/null && continue
        beside "$cuda" "$software" || failed+=" $cuda"
    done <<'END'
crop=iw-22:ih-10:20:8 crop=iw-22:ih-10:20:8
vflip vflip
scale_cuda=400:260 scale=400:260
pad_cuda=iw+50:ih+40:20:30 pad=iw+50:ih+40:20:30
transpose_cuda=clock,transpose_cuda=clock_flip transpose=clock,transpose=clock_flip
split[c#][d#];[c#][d#]overlay_cuda=24:10 split[c#][d#];[c#][d#]overlay=24:10
bilateral_cuda null
chromakey_cuda=red null
colorspace_cuda=range=pc null
yadif_cuda=deint=interlaced null
bwdif_cuda=deint=interlaced null
thumbnail_cuda=2 null
END
    nothing "$failed"
}

# uploaded_as FORMAT GRAPH: the format into which a frame of that one is converted for it, if any.
uploaded_as() {
    { on_any_gpu ff -v verbose -init_hw_device cuda -lavfi "$(pictures "$1"),$2" -f null - 2>&1 || true; } |
        sed -En 's/^\[auto_scale.*-> .*fmt:([a-z0-9]+) .*/\1/p' | head -n 1
}

test_an_upload_keeps_gray() {
    local upload
    for upload in hwupload hwupload_cuda; do
        same "$(uploaded_as ya8 "$upload,centroid_cuda" | grep -c .)" 1
        nothing "$(uploaded_as gray16le "$upload,centroid_cuda")"
    done
}

gpu_gray_through_a_stock_filter() {
    needs_real_gpu "FFmpeg's own kernels"
    refused 'format: gray' ff -lavfi "$(pictures gray),hwupload_cuda,scale_cuda=48:32" -f null -
    ff -lavfi "$(pictures gray),format=nv12,hwupload_cuda,scale_cuda=48:32" -f null -
}

# remedy PATTERN GRAPH OUTPUT...
remedy() {
    on_stand_in ff -lavfi "$2" "${@:3}" 2>said && fail "$2 passed"
    grep -q "$1" said || fail "$(cat said)"
}

test_a_refusal_names_its_remedy() {
    needs filter scale_cuda
    remedy 'hflip.*Put download_cuda before' "$(pictures nv12),upload_cuda,gaussian_cuda,hflip" -f null -
    remedy 'download_cuda before it, or for an encoder' "$(pictures nv12),upload_cuda,gaussian_cuda" out.avi
    remedy 'download_cuda before it, or for an encoder' "$(pictures nv12),upload_cuda" out.avi
    remedy 'download_cuda before it, or for an encoder' "decode_cuda=$PROJECT/tests/data/open-gop.mp4" out.avi
}
