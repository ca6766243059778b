# shellcheck shell=bash disable=SC2154
# SPDX-License-Identifier: LGPL-2.1-or-later
# Filters take the frames of a file in batches. One frame at a time, from ffmpeg -i, is the reference.

# shellcheck source=tests/shell/decoding
. "$PROJECT/tests/shell/decoding"

# in_batches OPTIONS GRAPH: writes the frames to got.raw.
in_batches() {
    ff -filter_complex_threads 4 -lavfi "decode$twin=$1,$(spell "$2")${twin:+,download_cuda}" -f rawvideo got.raw
}

# is_as_one_by_one FILE GRAPH BATCH...: the graph writes rows.csv.
is_as_one_by_one() {
    local batch
    ff -i "$1" -vf "$(twin='' spell "$2")" -f rawvideo want.raw
    mv rows.csv want.csv
    for batch in "${@:3}"; do
        in_batches "$1:batch=$batch" "$2"
        cmp want.raw got.raw
        cmp want.csv rows.csv
    done
}

small_clip() {
    size=48x32 frames=43 clip in.mkv -c:v ffv1 -pix_fmt "${1:-gray}"
}

twin_any_batch_size() {
    small_clip yuv420p
    is_as_one_by_one in.mkv gaussian=1.5,dilate=3,centroid=100:stats_file=rows.csv 0 1 3 7
}

twin_filters_that_remember() {
    small_clip
    is_as_one_by_one in.mkv background=0.1,gaussian=1,blobs=20:track=1:stats_file=rows.csv,drawmarks 0 5
}

# trim leaves one frame of the first batch, so the corners are known before frames pile up.
twin_corners_keep_their_ids_when_batches_begin() {
    small_clip
    is_as_one_by_one in.mkv trim=start_frame=4,setpts=PTS-STARTPTS,corners=2:track=1:window=7:stats_file=rows.csv 5
}

twin_a_fixed_background_and_a_count() {
    small_clip
    is_as_one_by_one in.mkv background=file=in.mkv:gain=1,blobs=otsu:count=3:shape=1:stats_file=rows.csv 0
}

twin_filters_that_change_the_format_and_the_size() {
    small_clip yuv420p
    is_as_one_by_one in.mkv convert=gray16,warp=w=40:h=24,spots=5:threshold=300:track=1:stats_file=rows.csv 0
}

twin_a_measurement_that_writes_a_picture() {
    small_clip
    is_as_one_by_one in.mkv erode=3,centroid=otsu:output=mask:stats_file=rows.csv 0
}

twin_the_timeline() {
    small_clip
    is_as_one_by_one in.mkv "gaussian=2:enable='mod(n,7)',centroid=100:enable='not(between(n,10,20))':stats_file=rows.csv" 0 5
}

twin_a_command_meets_its_frame() {
    small_clip
    in_batches in.mkv "sendcmd='0.2 centroid%@c threshold 30',gaussian,centroid%@c=200:stats_file=rows.csv"
    same "$(columns threshold <rows.csv | tr '|' '\n' | uniq -c | xargs)" '5 200 38 30'
}

twin_no_rows_beyond_a_later_trim() {
    small_clip
    in_batches in.mkv gaussian,centroid=100:stats_file=rows.csv,dilate,trim=end_frame=5
    # trim learns of the end from the first frame that it drops.
    same "$(columns frame <rows.csv)" '0|1|2|3|4|5'
}

# cut_in_packet NUMBER: writes cut.mkv, which ends in the middle of that packet.
cut_in_packet() {
    local at size
    small_clip
    read -r at size < <(where in.mkv "$1")
    head -c $((at + size / 2)) in.mkv >cut.mkv
}

twin_damage_beyond_the_end_is_not_reported() {
    cut_in_packet 10
    in_batches cut.mkv trim=end_frame=5,centroid=100:stats_file=rows.csv 2>said
    nothing "$(grep 'is lost' said)"
    same "$(columns frame <rows.csv)" '0|1|2|3|4'
}

twin_the_frames_before_damage_keep_their_rows() {
    cut_in_packet 21
    refused . in_batches cut.mkv gaussian,centroid=100:stats_file=rows.csv
    grep -q 'first 21 frames' error
    same "$(columns frame <rows.csv)" "$(seq -s '|' 0 20)"
}
