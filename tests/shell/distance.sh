# shellcheck shell=bash disable=SC2154
# SPDX-License-Identifier: LGPL-2.1-or-later
# The distance transform, against Pythagoras.

twin_distances_from_a_corner() {
    local format
    for format in gray nv12; do
        same "$(gray16 "$(drawing $format '.####' '#####' '#####' '#####')" distance=scale=100)" \
            '0 100 200 300 400 100 141 224 316 412 200 224 283 361 447 300 316 361 424 500'
    done
}

twin_the_nearest_of_several() {
    same "$(gray16 "$(drawing gray '#.#####.##')" distance)" '1 0 1 2 3 2 1 0 1 2'
    same "$(gray16 "$(drawing gray '#.#####.##')" distance=invert=1)" '0 1 0 0 0 0 0 1 0 0'
}

twin_rounding_and_clipping() {
    same "$(gray16 "$(drawing gray '.####')" distance=scale=0.5)" '0 1 1 2 2'
    same "$(gray16 "$(drawing gray '.####')" distance=scale=20000)" '0 20000 40000 60000 65535'
    same "$(gray16 "$(drawing gray '###' '###')" distance=scale=0.001 | census)" 6x65535
}

twin_thresholds_are_in_the_levels_of_the_input() {
    same "$(gray16 "$(paint 5x1 gray16le '1000*X')" distance=1999)" '0 0 1 2 3'
    same "$(gray16 "$(paint 5x1 gray16le '100+5000*gte(X,3)')" distance=otsu)" '0 0 0 1 2'
    refused 'threshold: 300' gray16 "$(paint 5x1 gray 0)" distance=300
}

twin_a_disabled_frame_is_zeros() {
    same "$(gray16 "$(frames=2 drawing gray '.##')" distance=enable=n)" '0 0 0 0 1 2'
}

twin_disks_that_touch_come_apart() {
    local source
    source=$(paint 80x50 gray '255*max(lte(hypot(X-25,Y-25),15),lte(hypot(X-52,Y-25),15))')
    same "$(rows "$source" blobs=127 id)" 0
    gray16 "$source" distance,blobs=12:stats_file=rows.csv >/dev/null
    same "$(columns x y <rows.csv | rounded)" '25 25|52 25'
}

# What follows must not have FFmpeg convert the input, which would move its threshold.
test_a_later_format_leaves_the_input_alone() {
    same "$(ff -lavfi "$(paint 4x2 yuv420p '100+X'),distance=101:scale=25700,scale,format=gray" -f rawvideo - | numbers u1)" '0 0 100 200 0 0 100 200'
}
