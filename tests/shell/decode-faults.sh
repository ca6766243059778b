# shellcheck shell=bash disable=SC2154
# SPDX-License-Identifier: LGPL-2.1-or-later
# A fault ends decode and decode_cuda with an error. The frames before it are right, and none after.

# shellcheck source=tests/shell/decoding
. "$PROJECT/tests/shell/decoding"

# ends_at WHOLE FAULTY LEAST MOST PATTERN: so many frames come, all as in the whole file.
ends_at() {
    local jobs count
    ff -i "$1" -fps_mode passthrough -f framecrc - | checksums >want
    for jobs in 1 4; do
        launch -lavfi "$(under_test "$2:jobs=$jobs")" -fps_mode passthrough -f framecrc out 2>error && fail "$2 passed"
        checksums <out >got
        count=$(wc -l <got)
        ((count >= $3 && count <= $4)) || fail "$2 gave $count frames"
        diff got <(head -n "$count" want) || fail "in $2"
        grep -qE "$5.*first $count frames" error || fail "$2: $(head -n 4 error)"
    done
}

# noise BYTES
noise() {
    awk -v n="$1" 'BEGIN { for (x = 1; n--; x = x * 75 % 65537) printf "%c", 1 + x % 255 }'
}

source_a_truncated_file() {
    local file at size
    h264 in.mp4 keyint=20:bframes=3:b-adapt=0 -movflags faststart
    for file in in.mkv in.ts in.avi; do
        h264 $file keyint=20:bframes=3:b-adapt=0
    done
    clip in.y4m
    clip mjpeg.avi -c:v mjpeg
    for file in *.*; do
        read -r at size < <(where "$file" 70)
        head -c $((at + size / 2)) "$file" >"cut-$file"
        ends_at "$file" "cut-$file" 63 70 'truncated|damaged|to its end'
    done
}

# loop takes no notice of an error at its input.
test_an_error_ends_a_graph_that_would_wait() {
    local at size status=0
    clip in.avi -c:v mjpeg
    read -r at size < <(where in.avi 5)
    head -c $((at + size / 2)) in.avi >cut.avi
    timeout -s KILL 20 ffmpeg -nostdin -v error -lavfi decode=cut.avi,loop=2:100 -f null - 2>said || status=$?
    ((status != 0 && status != 137)) || fail "status $status"
    grep -E 'truncated|damaged|to its end' said
}

source_a_file_that_ends_between_two_packets() {
    local file at size
    h264 in.mp4 keyint=20:bframes=3:b-adapt=0 -movflags faststart
    h264 in.mkv keyint=20:bframes=3:b-adapt=0
    clip in.avi -c:v mjpeg
    for file in *.*; do
        read -r at size < <(where "$file" 69)
        head -c $((at + size + size % 2)) "$file" >"cut-$file"
        ends_at "$file" "cut-$file" 66 70 'truncated|to its end'
    done
}

source_a_damaged_frame() {
    local file at size
    # Damage to arithmetic codes may decode to something valid, and then no decoder can tell.
    h264 in.mp4 keyint=20:bframes=3:b-adapt=0:cabac=0:qp=10
    clip ffv1.mkv -c:v ffv1 -level 3
    clip png.avi -c:v png -pix_fmt gray
    for file in *.*; do
        read -r at size < <(where "$file" 65)
        cp "$file" "bad-$file"
        noise $((size / 3)) | dd of="bad-$file" bs=1 seek=$((at + size / 4)) conv=notrunc status=none
        ends_at "$file" "bad-$file" 62 65 damaged
    done
    launch -v warning -lavfi "$(under_test bad-in.mp4:ignore_errors=1)" -f framecrc out 2>said
    same "$(checksums <out | wc -l)" 120
    grep -q 'A frame is damaged' said
}

source_a_sequence_with_a_gap() {
    local missing
    for missing in 17 20; do
        frames=40 clip %03d.png -pix_fmt gray
        frames=40 clip whole-%03d.png -pix_fmt gray
        rm 0$missing.png
        ends_at whole-%03d.png %03d.png $((missing - 1)) $((missing - 1)) 'gap|to its end'
        grep -q "0*$missing" error
    done
}

source_what_cannot_be_opened() {
    echo text >text.mp4
    : >empty.mp4
    frames=5 h264 in.mp4 keyint=20
    while IFS=$'\t' read -r pattern options; do
        launch -lavfi "$(under_test "$options")" -f null - 2>error && fail "$options passed"
        head -n 2 error | grep -qE "$pattern" || fail "$(cat error)"
    done <<END
Cannot open 'missing.mp4': No such file	missing.mp4
Cannot open 'text.mp4': Invalid data	text.mp4
Cannot open 'empty.mp4': Invalid data	empty.mp4
filename: none	jobs=1
no demuxer is called 'mp5'	in.mp4:format_name=mp5
has no option 'speed'	in.mp4:format_opts=speed=1
no video stream of that stream_index	in.mp4:stream_index=3
no frame from that start on	in.mp4:start=9
END
}

test_a_fault_is_not_lost_where_streams_join() {
    clip in.y4m
    head -c 1000000 in.y4m >cut.y4m
    refused truncated ff -lavfi 'decode=cut.y4m[a];decode=in.y4m[b];[a][b]hstack' -f null -
}

twin_rows_before_a_fault_are_kept() {
    clip in.y4m
    head -c 1000000 in.y4m >cut.y4m
    ff -i in.y4m -vf trim=end_frame=43,centroid=stats_file=want -f null -
    refused 'truncated.*first 43 frames' ff -lavfi "$(spell decode=cut.y4m,centroid=stats_file=got)" -f null -
    cmp want got
}

twin_an_interrupt() {
    frames=250 h264 in.mp4 keyint=20
    ff -i in.mp4 -vf centroid=stats_file=want -f null -
    ffmpeg -nostdin -hide_banner -lavfi "$(spell decode=in.mp4:jobs=3:memory=8M,centroid=stats_file=got,realtime)" -f null - 2>said &
    interrupt got 5
    grep -q "Stopped after $(($(wc -l <got) - 1)) frames" said
    cmp got <(head -n "$(wc -l <got)" want)
}

test_a_gpu_without_memory() {
    h264 in.mp4 keyint=20
    LFV_STAND_IN=m refused 'out of memory' on_stand_in ff -lavfi decode_cuda=in.mp4 -f null -
    LFV_STAND_IN_FAIL=cuMemAlloc_v2:3 refused 'cuMemAlloc' on_stand_in ff -lavfi decode_cuda=in.mp4,download_cuda,loop=1:50 -f null -
}

# The stand-in for NVDEC says that it has three engines, and then has no session to give.
test_a_gpu_without_sessions() {
    h264 in.mp4 keyint=20
    export LFV_STAND_IN_NVDEC=3
    on_stand_in ff -v verbose -lavfi decode_cuda=in.mp4,download_cuda -f md5 got 2>said
    grep -q '3 on NVDEC' said
    grep -q cuvidCreateDecoder said
    same "$(cat got)" "$(ff -i in.mp4 -f md5 -)"
    on_stand_in ff -lavfi decode_cuda=in.mp4:decoder=gpu -f null - 2>said && return 1
    grep -q 'NVDEC has refused.*decoder=auto' said
}

# peak OPTIONS: the most memory of a run whose graph is slow, in MiB.
peak() {
    launch -v info -benchmark -lavfi "decode=$1,realtime=speed=20" -f null - 2>&1 | awk -F= '/^bench: maxrss/ { print int($2 / 1024) }'
}

test_memory_is_bounded() {
    local least bounded free
    needs encoder libx264
    ff -lavfi testsrc2=s=640x480:d=24 -c:v libx264 -preset ultrafast -g 150 in.mp4
    least=$(peak in.mp4:duration=0.04:jobs=1:memory=1)
    bounded=$(peak in.mp4:jobs=4:memory=60M)
    free=$(peak in.mp4:jobs=4:memory=2G)
    ((bounded <= least + 60 && free > least + 100)) || fail "$least MiB for a frame, $bounded bounded, $free free"
}
