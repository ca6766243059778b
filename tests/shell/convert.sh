# shellcheck shell=bash disable=SC2154
# SPDX-License-Identifier: LGPL-2.1-or-later
# convert: known colours, FFmpeg's scale, and the tags that go in and come out.

# converted SOURCE FORMAT [OPTIONS [AFTER]]: a graph. AFTER takes software frames.
converted() {
    echo "$1,${twin:+hwupload,}convert$twin=$2${3:+:$3}${twin:+,hwdownload},format=$2${4:+,$4}"
}

# render GRAPH OUTPUT...
render() {
    ff ${twin:+-init_hw_device cuda} -lavfi "$@"
}

# levels SOURCE FORMAT [OPTIONS [TYPE]]
levels() {
    render "$(converted "${@:1:3}")" -f rawvideo - | numbers "${4:-u1}"
}

# tags SOURCE FORMAT [OPTIONS [AFTER]]: the range and matrix of the frame.
tags() {
    render "$(converted "$1" "$2" "${3-}" "${4:+$4,}showinfo")" -v info -f null - 2>&1 |
        sed -En 's/.* color_range:([^ ]+) color_space:([^ ]+) .*/\1 \2/p'
}

# A pixel of yuv444p: Y U V [TAGS]
pixel() {
    echo "$(paint 1x1 yuv444p "$1" "$2" "$3")${4:+,setparams=$4}"
}

# The red of the 100% colour bars is (81, 90, 240) in BT.601, and (63, 102, 240) in BT.709.
twin_red_by_each_matrix_and_range() {
    local red=color=red:s=2x2:d=0.04,format=rgba,crop=1:1
    same "$(levels $red yuv444p)" '81 90 240'
    same "$(levels $red yuv444p matrix=bt709)" '63 102 240'
    same "$(levels $red yuv444p range=full)" '76 85 255'
    same "$(levels $red gray)" 76
    same "$(levels "$(pixel 81 90 240)" rgba)" '254 0 0 255'
    same "$(levels "$(pixel 63 102 240 colorspace=bt709)" bgra)" '0 1 255 255'
    same "$(levels "$(pixel 76 85 255 range=pc)" rgb0)" '254 0 0 255'
}

twin_gray_from_yuv_is_the_luma_and_keeps_its_range() {
    local source
    source=$(paint 4x2 nv12 '1+84*X+Y' 20 200)
    same "$(levels "$source" gray)" '1 85 169 253 2 86 170 254'
    same "$(tags "$source" gray)" 'tv unknown'
    same "$(tags "$source,setparams=range=pc" gray)" 'pc unknown'
    same "$(levels "$(paint 2x2 nv12 'if(X,235,16)')" gray range=full)" '0 255 0 255'
}

twin_depth_changes_by_the_range() {
    same "$(levels "$(paint 2x1 gray '255*X')" gray16le '' u2)" '0 65535'
    same "$(levels "$(pixel 235 128 240)" yuv444p16le '' u2)" '60160 32768 61440'
}

# Chroma of 100 and 140 lies on pixels 0 and 2 if it is sited left, and on 0.5 and 2.5 if centred.
twin_chroma_is_interpolated_from_its_location() {
    local source
    ffmpeg -hide_banner -h filter=setparams | grep chroma_location >/dev/null || skip 'this setparams has no chroma_location'
    source=$(paint 4x2 yuv420p 0 100+40*X 0)
    same "$(levels "$source" yuv444p | cut -d' ' -f9-12)" '100 120 140 140'
    same "$(levels "$source,setparams=chroma_location=center" yuv444p | cut -d' ' -f9-12)" '100 110 130 140'
}

twin_within_a_level_of_stock_scale() {
    local tag source
    for tag in bt709:range=tv bt470bg:range=pc bt2020nc:range=tv; do
        source="$(paint 64x64 yuv444p 40+2*X+Y/2 96+Y 160-X),setparams=colorspace=$tag"
        paste <(levels "$source" rgba | tr ' ' '\n') \
            <(ff -lavfi "$source,scale=flags=accurate_rnd+full_chroma_int,format=rgba" -f rawvideo - | numbers u1 | tr ' ' '\n') |
            awk '($1 - $2) ^ 2 > 1 { wrong = 1 } END { exit wrong || NR != 64 * 64 * 4 }'
    done
}

twin_tags_describe_the_output() {
    local rgb=color=s=2x2:d=0.04,format=bgr0 hd
    hd=$(pixel 63 102 240 colorspace=bt709:range=tv)
    same "$(tags "$hd" nv12)" 'tv bt709'
    same "$(tags "$hd" bgr0)" 'pc gbr'
    same "$(tags "$hd" nv12 matrix=bt601:range=full)" 'pc bt470bg'
    same "$(tags $rgb nv12)" 'tv bt470bg'
}

# As an encoder does, that takes only some tags.
twin_what_follows_may_ask_for_tags() {
    local source asked=format=color_ranges=pc:color_spaces=bt470bg
    source=$(pixel 81 90 240 colorspace=bt470bg:range=tv)
    same "$(tags "$source" yuv444p '' $asked)" 'pc bt470bg'
    same "$(render "$(converted "$source" yuv444p '' $asked)" -f rawvideo - | numbers u1)" '76 85 255'
}

twin_formats_and_tags_that_are_refused() {
    local source
    source=$(pixel 1 2 3)
    refused 'format: grayf32le is not supported' levels "$source" grayf32le
    refused 'format: rgb565le is not supported' levels "$source" rgb565le
    refused 'matrix 8 of H.273.*setparams' levels "$source,setparams=colorspace=ycgco" bgr0
    same "$(levels "$source,setparams=colorspace=ycgco" gray)" 1
    render "$(converted "$source" bgr0 range=full)" -v warning -f null - 2>&1 | grep 'no effect on RGB'
}

test_a_format_that_no_cuda_frame_holds() {
    local twin=_cuda
    refused 'format: rgb24 is not supported.*CUDA frame' on_stand_in levels "$(pixel 1 2 3)" rgb24
}

# Gray in limited range: (126 - 16) / 219 of the way to white.
test_a_decoded_frame_to_deep_rgba() {
    local format
    for format in yuv420p nv12; do
        same "$(levels "$(paint 2x2 $format 126 128 128)" rgba64le '' u2 | census)" '12x32917 4x65535'
    done
}
