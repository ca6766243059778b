# shellcheck shell=bash disable=SC2154
# SPDX-License-Identifier: LGPL-2.1-or-later
# What blobs measures on request. Outlines, perimeters and hulls are those of OpenCV.

# outlines SOURCE [OPTIONS]: each as x,y x,y ..., with bars between.
outlines() {
    run "$1" "blobs=outline=1${2-}:stats_format=jsonl:stats_file=-" -f null - | grep -oE '"outline":(null|[][0-9,]*\]\])' |
        sed 's/"outline"://; s/\],\[/ /g; s/[][]//g' | paste -sd'|'
}

# shapes SOURCE [OPTIONS]
shapes() {
    rows "$1" "blobs=shape=1${2-}" perimeter hull_area
}

twin_a_dot_a_line_and_a_corner() {
    local source
    source=$(drawing gray '#.###' '.....' '#....' '#....' '###..')
    same "$(outlines "$source")" '0,0|2,0 3,0 4,0 3,0|0,2 0,3 0,4 1,4 2,4 1,4 0,3'
    same "$(shapes "$source")" '0.0000 0.0000|4.0000 0.0000|7.4142 2.0000'
}

twin_a_blob_in_a_hole() {
    local source
    source=$(drawing gray '#####' '#...#' '#.#.#' '#...#' '####.')
    same "$(outlines "$source")" '0,0 0,1 0,2 0,3 0,4 1,4 2,4 3,4 4,3 4,2 4,1 4,0 3,0 2,0 1,0|2,2'
    same "$(shapes "$source")" '15.4142 15.5000|0.0000 0.0000'
}

twin_blobs_that_meet_at_a_corner() {
    local source
    source=$(drawing gray '.#.' '#.#')
    same "$(outlines "$source")" '1,0 0,1 1,0 2,1'
    same "$(shapes "$source")" '5.6569 1.0000'
    same "$(outlines "$source" :connectivity=4)" '1,0|0,1|2,1'
}

twin_objects_that_share_a_blob_have_no_shape() {
    local source
    source=$(paint 64x32 gray '255*(between(X,10,25)*between(Y,4,11)+between(X,44,51)*between(Y,20,27))')
    same "$(rows "$source" blobs=shape=1:count=3 merged perimeter hull_area | tr '|' '\n' | sort | paste -sd'|')" '0 28.0000 49.0000|1  |1  '
    same "$(outlines "$source" :count=3 | grep -o null | xargs)" 'null null'
}

# The teeth of a comb of 600x600 give it 360,000 points, where a record has room for 131,000.
twin_a_long_outline_is_whole_in_json() {
    same "$(outlines "$(paint 599x600 gray '255*max(eq(Y,0),not(mod(X,2)))')" | wc -w)" $((300 * 2 * 598 + 299 * 2 + 600))
}
