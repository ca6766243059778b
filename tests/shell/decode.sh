# shellcheck shell=bash disable=SC2154
# SPDX-License-Identifier: LGPL-2.1-or-later
# decode and decode_cuda give the frames of one software decoder, however they cut the input.

# shellcheck source=tests/shell/decoding
. "$PROJECT/tests/shell/decoding"

source_closed_gops_in_each_container() {
    local file
    for file in in.mp4 in.mkv in.ts in.avi in.h264 in.nut; do
        h264 $file keyint=20:bframes=3:b-adapt=0
        agrees $file
        same "$(parts $file)" 6
    done
}

source_h264_that_must_not_be_cut() {
    local parameters
    for parameters in keyint=20:intra-refresh=1:ref=1:bframes=0 keyint=infinite; do
        h264 in.mp4 $parameters
        agrees in.mp4
        same "$(parts in.mp4)" 1
    done
}

source_open_gops_of_h264() {
    local file
    for file in in.mp4 in.mkv in.ts in.avi in.h264; do
        h264 $file keyint=19:open-gop=1:bframes=3:b-adapt=0
        agrees $file
        same "$(parts $file)" 7
    done
}

# Their first frames name references that the decoder of a part has not had, which is no error.
source_open_gops_with_other_references() {
    local parameters
    for parameters in ref=1:b-pyramid=none ref=4:b-pyramid=strict ref=16:bframes=7:direct=temporal:weightp=2 \
        ref=3:slices=3:cabac=0:nal-hrd=vbr:vbv-maxrate=900:vbv-bufsize=900 ref=3:interlaced=1; do
        h264 in.ts "keyint=23:open-gop=1:b-adapt=0:$parameters"
        agrees in.ts
        same "$(parts in.ts)" 6
        nothing "$(launch -v warning -lavfi "$(under_test in.ts:jobs=3)" -f null - 2>&1)"
    done
}

source_recovery_points_that_are_not_exact() {
    h264 exact.h264 keyint=20:open-gop=1:b-adapt=0
    perl -0777 -pe 's/\0\0\x01\x06\x06\x01\K\xc4/\x84/g' exact.h264 >in.h264
    agrees in.h264
    same "$(parts exact.h264) $(parts in.h264)" '6 1'
}

source_mpeg4() {
    local file
    clip plain.avi -c:v mpeg4 -g 20
    clip plain.mp4 -c:v mpeg4 -g 20
    clip open.avi -c:v mpeg4 -g 21 -bf 2
    clip open.mp4 -c:v mpeg4 -g 21 -bf 2 -flags +qpel+mv4
    clip open.ts -c:v mpeg4 -g 21 -bf 2
    clip closed.avi -c:v mpeg4 -g 20 -bf 2 -flags +cgop -sc_threshold 1000000000
    for file in *.*; do
        agrees "$file"
        test "$(parts "$file")" -ge 6
    done
}

# A decoder that ends with a picture that is not coded repeats the frame before it.
source_mpeg4_that_must_not_be_cut() {
    clip plain.m4v -c:v mpeg4 -g 20 -f rawvideo
    clip other.m4v -c:v mpeg4 -g 20 -mpeg_quant 1 -f rawvideo
    cat plain.m4v other.m4v >changes.m4v
    perl -0777 -pe 's/(?=\0\0\x01\xb0)/$n++ ? "\0\0\x01\xb6\x5c\x4f" : ""/ge' plain.m4v >uncoded.m4v
    for file in changes uncoded; do
        ff -r 25 -i $file.m4v -c copy $file.avi
        agrees $file.avi
    done
    same "$(parts changes.avi) $(parts uncoded.avi)" '6 1'
}

source_other_kinds_of_h264() {
    h264 plain.mp4 keyint=17:bframes=0
    h264 interlaced.ts keyint=20:interlaced=1
    h264 lossless.mkv keyint=20:qp=0
    h264 444.mp4 keyint=20 -pix_fmt yuv444p
    h264 10-bit.mkv keyint=20 -pix_fmt yuv420p10
    h264 mono.mp4 keyint=20 -pix_fmt gray
    size=34x18 h264 narrow.mp4 keyint=20
    for file in *.mp4 *.ts *.mkv; do
        agrees "$file"
    done
}

source_open_gops_of_hevc() {
    local file
    cp "$PROJECT/tests/data/open-gop.mp4" in.mp4
    for file in in.mkv in.ts in.hevc; do
        ff -i in.mp4 -c copy $file
    done
    for file in in.*; do
        agrees "$file"
        same "$(parts "$file")" 5
    done
}

source_parameter_sets_that_come_once() {
    h264 first.h264 keyint=20:qp=20 -flags +global_header -bsf dump_extra
    h264 second.h264 keyint=20:qp=35:cabac=0:ref=5 -flags +global_header -bsf dump_extra
    for file in first second; do
        # All but the first SPS and PPS become filler data.
        perl -0777 -pe '$n = 0; s/\0\0\x01([\x67\x68])/"\0\0\x01" . (++$n > 2 ? "\x0c" : $1)/ge' $file.h264
    done >in.h264
    agrees in.h264
    same "$(parts in.h264)" 12
}

source_frames_timed_by_the_order_of_decoding() {
    # Frames are missing at every other cut, so that no time can be guessed.
    h264 raw.h264 keyint=20:bframes=3:b-adapt=0
    ff -i raw.h264 -c copy -bsf 'setts=ts=(N+5*floor(N/40))/25/TB' in.avi
    ff -i raw.h264 -c copy -bsf 'setts=ts=(N+5*floor(N/40))/25/TB' in.mp4
    agrees in.avi
    agrees in.mp4
}

source_edit_lists_late_starts_and_joined_recordings() {
    h264 whole.ts keyint=20
    ff -i whole.ts -c copy whole.mp4
    ff -ss 1.1 -i whole.mp4 -c copy edited.mp4
    tail -c +$((188 * 100 + 1)) whole.ts >late.ts
    ff -i whole.ts -c copy -output_ts_offset 100 -mpegts_flags initial_discontinuity later.ts
    cat whole.ts later.ts >joined.ts
    agrees edited.mp4
    agrees_despite_messages late.ts
    agrees_despite_messages joined.ts
}

source_other_codecs() {
    local frames=40 file
    clip ffv1.mkv -c:v ffv1 -pix_fmt gray16 -g 5
    clip ffv1-v1.avi -c:v ffv1 -level 1 -pix_fmt yuv422p
    clip mjpeg.avi -c:v mjpeg
    clip mpeg2.ts -c:v mpeg2video -bf 2
    clip raw.avi -c:v rawvideo -pix_fmt bgr24
    clip raw.y4m
    for file in *.*; do
        agrees "$file"
    done
    clip %03d.png -pix_fmt gray16be
    agrees %03d.png
    same "$(parts %03d.png) $(parts ffv1.mkv) $(parts mpeg2.ts)" '3 2 1'
}

source_a_raw_file() {
    size=1024x1026 frames=9 clip in.raw -pix_fmt gray -f rawvideo
    sequential in.raw null -f rawvideo -video_size 1024x1026 -pixel_format gray -framerate 50 >want
    parallel_frames "in.raw:f=rawvideo:format_opts='video_size=1024x1026\\:pixel_format=gray\\:framerate=50':jobs=4"
    equal_frames want got0
}

source_turned_upright() {
    local turn
    frames=20 h264 plain.mp4 keyint=10
    for turn in 90 180 270 30 '0 -display_hflip' '0 -display_vflip' '90 -display_hflip' '270 -display_hflip'; do
        # shellcheck disable=SC2086 # several words
        ff -display_rotation $turn -i plain.mp4 -c copy in.mp4
        sequential in.mp4 >want
        sequential in.mp4 null -noautorotate >unturned
        parallel_frames in.mp4 in.mp4:autorotate=0
        equal_frames want got0
        equal_frames unturned got1
    done
}

source_start_and_duration() {
    local frames=200 file
    h264 in.mp4 keyint=20
    h264 in.ts keyint=20
    h264 in.h264 keyint=20
    h264 open.mp4 keyint=19:open-gop=1:b-adapt=0
    h264 refresh.mkv keyint=60:intra-refresh=1:ref=1:bframes=0
    clip mpeg4.avi -c:v mpeg4 -bf 2
    for file in *.*; do
        sequential "$file" trim=5.2:6 >want
        sequential "$file" trim=0:0.2 >first
        parallel_frames "$file:start=5.2:duration=0.8" "$file:duration=0.2"
        equal_frames want got0
        equal_frames first got1
    done
}

source_a_pipe() {
    h264 in.ts keyint=20
    sequential in.ts >want
    parallel_frames pipe\\\\:3 3< <(cat in.ts)
    equal_frames want got0
}

# ffmpeg looks for keys there twice a second, so the input takes longer than that.
test_standard_input() {
    clip in.y4m
    { head -c 1000000 in.y4m && sleep 0.7 && tail -c +1000001 in.y4m; } |
        ffmpeg -v error -stats_period 0.01 -lavfi decode=-,realtime=speed=8 -f md5 got
    same "$(cat got)" "$(ff -i in.y4m -f md5 -)"
}

# The writer sends each frame only when it has seen the row of the one before.
twin_a_live_input_is_not_delayed() {
    local n
    mkfifo video rows
    timeout 60 ffmpeg -nostdin -v error -f null -lavfi \
        "$(spell "decode=video:f=rawvideo:format_opts='video_size=64x64\\:pixel_format=gray\\:probesize=32',centroid=stats_file=rows")" - &
    exec 3<>video 4<>rows
    for n in 0 1 2 3 4 5; do
        head -c 4096 /dev/zero | tr '\0' '\377' >&3
        [ $n != 0 ] || read -r -t 20 -u 4 row
        read -r -t 20 -u 4 row
        same "${row%%,*}" $n
    done
    exec 3>&-
    wait $!
}

# changing FILE: pieces of H.264 in two sizes and two depths.
changing() {
    local frames=40
    size=96x64 h264 1.h264 keyint=20
    size=192x128 h264 2.h264 keyint=20
    size=192x128 h264 3.h264 keyint=20 -pix_fmt yuv420p10
    cat 1.h264 2.h264 3.h264 1.h264 >"$1"
}

twin_a_change_of_size_or_depth_loses_no_row() {
    local graph=gaussian=1.5,dilate=3,centroid=otsu:stats_file=-
    changing in.h264
    ff -i in.h264 -vf $graph -f null - >want
    ff -lavfi "$(spell decode=in.h264:jobs=3,$graph)" -f null - >got
    same "$(wc -l <got)" 161
    cmp want got
}

source_a_change_beside_stock_filters() {
    changing in.h264
    agrees in.h264
    refused 'size changes in mid-stream, and hflip cannot.*scale' launch -lavfi "$(under_test in.h264),hflip" -f null -
    refused 'format changes in mid-stream.*end of the graph' launch -lavfi "$(under_test in.h264)" -c:v ffv1 out.mkv
    cat 2.h264 1.h264 >shrinks.h264
    refused 'size or format of the frames has changed.*scale' launch -lavfi "$(under_test shrinks.h264)" -c:v ffv1 out.mkv
    launch -lavfi "$(under_test in.h264),scale=64:48,hflip" -c:v ffv1 out.mkv
    same "$(ffprobe -v error -count_frames -show_entries stream=nb_read_frames -of csv=p=0 out.mkv)" 160
}

source_real_footage() {
    local file
    for file in tracktor/tractor_video.mp4 fasttrack/fish.mp4 trackpy/bulk_water.mp4; do
        sample $file
        agrees "${file#*/}"
    done
}

twin_rows_of_real_footage() {
    local graph=gaussian=1.5,dilate=3,centroid=60:invert=1:stats_file=- seconds=60
    sample tracktor/mouse_video.mp4
    [[ -z $twin || $GPU == real ]] || seconds=5
    cmp <(ff -t $seconds -i mouse_video.mp4 -vf $graph -f null -) <(ff -lavfi "$(spell "decode=mouse_video.mp4:duration=$seconds,$graph")" -f null -)
}

gpu_each_decoder_alone() {
    needs_real_gpu NVDEC
    h264 in.mp4 keyint=20
    cp "$PROJECT/tests/data/open-gop.mp4" hevc.mp4
    h264 444.mp4 keyint=20 -pix_fmt yuv444p
    kind=_cuda agrees in.mp4 :decoder=gpu
    kind=_cuda agrees hevc.mp4 :decoder=gpu
    for references in 1 3 16; do
        h264 open.mp4 keyint=23:open-gop=1:b-adapt=0:ref=$references
        kind=_cuda agrees open.mp4 :decoder=gpu
    done
    # The times in an AVI file depend on how long a decoder holds its pictures back.
    h264 deep.avi keyint=40:ref=16:bframes=16:b-adapt=0
    kind=_cuda agrees deep.avi :decoder=gpu
    kind=_cuda agrees in.mp4 :decoder=cpu
    refused 'NVDEC cannot decode this h264' ff -lavfi decode_cuda=444.mp4:decoder=gpu -f null -
}

gpu_sessions_that_join_a_long_run() {
    local engines
    needs_real_gpu NVDEC
    size=640x480 h264 in.mp4 keyint=120:crf=35
    ff -stream_loop 400 -i in.mp4 -c copy long.mp4
    ff -v verbose -lavfi decode_cuda=long.mp4:decoder=gpu,centroid_cuda=stats_file=got.csv -f null - 2>said
    ff -lavfi decode=long.mp4,centroid=stats_file=want.csv -f null -
    cmp got.csv want.csv
    engines=$(sed -n 's/.*Decoders: \([0-9]*\) on NVDEC.*/\1/p' said)
    same "$(grep -c 'NVDEC capabilities' said)" $((engines + engines / 2))
}

# picked OPTIONS: the time and the checksum of each frame.
picked() {
    ff -lavfi "$(under_test "$1")" -fps_mode passthrough -enc_time_base 1/25 -f framecrc - | awk -F', *' '!/^#/ { print $3, $6 }'
}

# Of twelve keyframes, the first in each stretch of 32 frames is left.
source_keyframes_from_all_through() {
    local file
    for file in in.mp4 in.ts in.h264; do
        h264 $file keyint=10:bframes=2
        same "$(picked $file:keyframes=5)" "$(picked $file | grep -E '^(0|40|70|100) ')"
    done
    h264 open.mp4 keyint=10:bframes=2:open-gop=1
    same "$(picked open.mp4:keyframes=5)" "$(picked open.mp4 | grep -E '^(0|40|70|100) ')"
    # No picture but the first is whole by itself.
    h264 refresh.mp4 keyint=10:bframes=0:intra-refresh=1
    same "$(picked refresh.mp4:keyframes=5)" "$(picked refresh.mp4 | sed -n 1p)"
    clip in.avi -c:v mpeg4 -g 10
    same "$(picked in.avi:keyframes=9:start=1:duration=1)" "$(picked in.avi | grep -E '^(30|40) ')"
    same "$(picked in.mp4:keyframes=9:rate=5:start=20 | cut -d' ' -f1 | xargs)" '500 550'
    same "$(ff -lavfi "decode$kind=in.mp4:keyframes=1:start=1,metadata=print:file=-" -f null - | tail -n 1)" lavfi.decode.frames=95
    refused 'has no keyframe from that start on' picked in.mp4:keyframes=9:start=4.5
}
