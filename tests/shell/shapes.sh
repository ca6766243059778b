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

# The columns have 3, 1, 1 and 1 pixels, whose moments about 1 are 4/3 and 1.
twin_skew_points_to_the_tapering_end() {
    same "$(rows "$(drawing gray '#.......#' '####.####' '#.......#')" blobs=shape=1 angle skew)" '0.0000 0.6495|0.0000 -0.6495'
    same "$(rows "$(drawing gray '###' '.#.' '.#.' '.#.' '...' '#..')" blobs=shape=1 angle skew)" '90.0000 0.6495|0.0000 0.0000'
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

# with_second FIRST SECOND OPTIONS: the rows of blobs with these two sources.
with_second() {
    local up=${twin:+,hwupload}
    ff ${twin:+-init_hw_device cuda} -lavfi "$1${up}[a];$2${up}[b];[a][b]blobs$twin=intensity=1$3:stats_file=-" -f null -
}

two_bars() {
    drawing gray '###..' '.....' '...##' '...##'
}

twin_intensity_in_another_format() {
    same "$(with_second "$(two_bars)" "$(paint 5x4 gray16le '1000*X+Y')" '' | columns min mean max)" '0 1000.0000 2000|3002 3502.5000 4003'
}

twin_intensity_pairs_frames_whose_times_are_rounded() {
    local first second
    first=$(frames=4 paint 4x4 gray 255),settb=1/30,setpts=N
    second=$(frames=6 paint 4x4 gray N),settb=1/1000,setpts='round(N*1000/30)'
    same "$(with_second "$first" "$second" '' | columns frame pts_time max)" '0 0.000000 0|1 0.033333 1|2 0.066667 2|3 0.100000 3'
    same "$(with_second "$first" "$second" ":summary_file=summary.csv:enable='not(eq(n,1))'" | columns frame max)" '0 0|2 2|3 3'
    same "$(columns frames <summary.csv)" 3
}

twin_a_second_input_that_does_not_fit() {
    refused 'must have one size, but are 5x4 and 6x4' with_second "$(two_bars)" "$(paint 6x4 gray 9)" ''
    refused 'The second input has no frame' with_second "$(two_bars)" "$(paint 5x4 gray 9),select=0" ''
}

twin_a_second_input_that_ends_early_or_starts_late() {
    local first second
    first=$(frames=4 paint 4x4 gray 255) second=$(frames=3 paint 4x4 gray N)
    refused 'second input has ended before the first' with_second "$first" "$second" ''
    same "$({ with_second "$first" "$second" '' 2>/dev/null || true; } | columns max)" '0|1|2'
    refused 'second input starts later' with_second "$first" "$second,setpts=PTS+1" ''
    same "$(with_second "$first" "$(paint 4x4 gray 7),loop=-1:1" '' | columns max)" '7|7|7|7'
    same "$(with_second "$first" "$(frames=4 paint 4x4 gray N),fps=12.5" '' | columns frame)" '0|1|2|3'
}

twin_labels_follow_the_list() {
    local source
    source=$(drawing nv12 '#..#.#' '...#.#' '##.###' '......')
    same "$(gray16 "$source" blobs=output=labels)" '1 0 0 2 0 2 0 0 0 2 0 2 3 3 0 2 2 2 0 0 0 0 0 0'
    same "$(gray16 "$source" blobs=output=labels:min_area=2)" '0 0 0 1 0 1 0 0 0 1 0 1 2 2 0 1 1 1 0 0 0 0 0 0'
    same "$(gray16 "$source" blobs=output=labels:enable=0 | census)" 24x0
    refused 'cannot be combined with count or min_frames' gray16 "$source" blobs=output=labels:count=2
}

twin_labels_stop_at_65535() {
    gray16 "$(paint 512x512 gray '255*not(mod(X,2)+mod(Y,2))')" blobs=output=labels:max_blobs=65536:stats_file=rows.csv | tr ' ' '\n' | grep -vx 0 >labels
    seq 65535 | cmp - labels
    same "$(wc -l <rows.csv)" 65536
}

twin_drawmarks_draws_outlines() {
    local source blank='split[a][b];[b]blobs=outline=1[m];[a]separable=0[p];[p][m]copymarks'
    source=$(drawing gray '#####.#' '#####..' '#####..' '.####..')
    same "$(samples "$source" "$blank,drawmarks=outline:color=white")" \
        "$(samples "$(drawing gray '#####.#' '#...#..' '#...#..' '.####..')" null)"
    run "$source" blobs,drawmarks=outline -v warning -f null - 2>&1 | grep -F 'Use blobs with outline=1'
}

twin_drawmarks_fills_boxes() {
    same "$(samples "$(drawing gray '#....' '.#..#' '..#..' '.....')" blobs,drawmarks=fill:color=white)" \
        "$(samples "$(drawing gray '###..' '###.#' '###..' '.....')" null)"
}
