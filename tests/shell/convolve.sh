# shellcheck shell=bash disable=SC2154
# SPDX-License-Identifier: LGPL-2.1-or-later
# Known answers for gaussian, scalespace and separable.

twin_border_and_anchor() {
    local format type
    for format in gray:u1 grayf32:f4; do
        type=${format#*:} format=${format%:*}
        same "$(samples "$(paint 10x1 "$format" 1)" 'separable=row=1 1 1 1 1:border=zero' "$type")" '3 4 5 5 5 5 5 5 4 3'
        same "$(samples "$(paint 10x1 "$format" 1)" 'separable=1 1 1 1 1:border=zero:anchor_x=4' "$type")" '1 2 3 4 5 5 5 5 5 5'
        same "$(samples "$(paint 1x10 "$format" 1)" 'separable=column=1 1 1 1 1:border=zero' "$type")" '3 4 5 5 5 5 5 5 4 3'
        same "$(samples "$(paint 1x10 "$format" 1)" 'separable=column=1 1 1 1 1:border=zero:anchor_y=4' "$type")" '1 2 3 4 5 5 5 5 5 5'
    done
}

twin_every_border() {
    local case
    for case in 'mirror:3 2 1' 'reflect:2 1 1' 'replicate:1 1 1' 'wrap:2 3 1' 'zero:0 0 1'; do
        same "$(samples "$(paint 3x1 gray X+1)" "separable=1 0 0:anchor_x=2:border=${case%:*}")" "${case#*:}"
    done
}

twin_odd_sizes_keep_their_chroma() {
    local format graph
    for format in nv12 yuv420p; do
        for graph in gaussian=3 dilate=5; do
            same "$(samples "$(paint 321x241 $format 100 60 200)" $graph | census)" '19481x60 77361x100 19481x200'
        done
    done
}

twin_p010_keeps_its_low_bits_clear() {
    same "$(samples "$(paint 64x64 p010 "$(dot 10 40 1023)")" gaussian=1 u2 | tr ' ' '\n' |
        awk '$1 % 64 { dirty++ } $1 > top { top = $1 } END { print dirty + 0, top / 64 }')" '0 163'
}

twin_instances_share_nothing() {
    local pick
    for pick in '[narrow][wide]:10436' '[wide][narrow]:654'; do
        samples "$(paint 65x65 gray16 "$(dot 32 32 65535)")" "split[a][b];[a]gaussian=1[narrow];[b]gaussian=4[wide];${pick%:*}copymarks" u2 |
            awk -v want="${pick##*:}" '{ peak = $(32 * 65 + 33) } END { print peak; exit (peak - want) ^ 2 > 1 }'
    done
}

twin_kernels_larger_than_the_picture() {
    same "$(samples "$(paint 512x16 gray '255*gte(X,256)')" gaussian=40 | cut -d' ' -f217,256,257,296)" '41 126 129 214'
    same "$(samples "$(paint 1x1 gray 77)" gaussian=40,gaussian=256)" 77
    same "$(samples "$(paint 3x3 gray 77)" gaussian=40,gaussian=256:border=wrap | census)" 9x77
}

twin_blurring_does_not_darken() {
    local graph=gaussian=0 level
    for _ in {1..10}; do
        graph+=,gaussian=0.5,gaussian=2,gaussian=20
    done
    for level in 1 128 255; do
        same "$(samples "$(paint 40x30 gray $level)" "$graph" | census)" "1200x$level"
    done
    same "$(samples "$(paint 40x30 gray16 65535)" "$graph" u2 | census)" 1200x65535
}

twin_one_scale_may_end_before_another() {
    local source
    source=$(frames=6 paint 40x30 nv12 'mod(X*Y+N,256)' X Y)
    same "$(run "$source" 'scalespace=1 3[a][b];[a]trim=end_frame=2[c];[b][c]copymarks' -f framemd5 -)" \
        "$(run "$source" gaussian=3 -f framemd5 -)"
}

twin_planes_and_timeline() {
    same "$(samples "$(paint 2x2 nv12 1 2 3)" separable=2:planes=4)" '1 1 1 1 2 6'
    same "$(samples "$(frames=3 paint 1x1 gray 5)" "separable=2:enable='eq(n,1)'")" '5 10 5'
    same "$(samples "$(frames=2 paint 1x1 gray 5)" "sendcmd='0.02 separable$twin scale 3',separable")" '5 15'
}

twin_float_with_no_plane_chosen() {
    same "$(samples "$(paint 2x1 grayf32 0.25+X/2)" gaussian=2:planes=0 f4)" '0.25 0.75'
}
