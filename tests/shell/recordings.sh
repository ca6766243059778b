# shellcheck shell=bash disable=SC2154
# SPDX-License-Identifier: LGPL-2.1-or-later
# Recordings as labs keep them: in many files, without a frame rate, or cut short.

# shellcheck source=tests/shell/decoding
. "$PROJECT/tests/shell/decoding"

# pictures NAME...: the Nth has a dot at x = N, counted from 0.
pictures() {
    local name n=0
    frames=$# && ff -lavfi "$(paint 32x8 gray "$(dot N 4 255)")" -start_number 0 "made-%d.${1##*.}"
    for name; do
        mkdir -p "$(dirname "$name")"
        mv "made-$((n++)).${1##*.}" "$name"
    done
}

# measured OPTIONS COLUMN...
measured() {
    ff -lavfi "$(under_test "$1"),centroid=stats_file=-" -f null - | columns "${@:2}"
}

source_folders_and_globs_are_in_natural_order() {
    local source
    pictures 'my shots'/img{8,9,10,11}.png
    echo notes | tee 'my shots'/{Thumbs.db,notes.txt,._img8.png} >/dev/null
    for source in 'my shots' 'my shots/' 'my shots/*.png' 'my shots/*' 'my shots/img%d.png'; do
        same "$(measured "$source" x1 pts_time)" '0 0.000000|1 0.040000|2 0.080000|3 0.120000'
    done
    same "$(measured 'my shots/img%d.png:format_opts=start_number=10' x1)" '2|3'
    same "$(measured 'my shots:format_opts=loop=1:duration=0.24' x1)" '0|1|2|3|0|1'
    pictures 'my shots/preview.jpg'
    refused 'different kinds' measured 'my shots' x1
    mkdir empty
    refused 'no pictures or videos' measured empty x1
    refused 'No such file' measured '*.bmp' x1
}

test_a_gap_is_named() {
    local source
    pictures f/{20000,20001,20002,90000,90001}.png
    for source in f 'f/*.png' f/%05d.png; do
        refused 'picture 20003 is missing' measured "$source" x1
    done
    same "$(measured f:ignore_errors=1:rate=1000 x1 pts_time)" '0 0.000000|1 0.001000|2 0.002000|3 70.000000|4 70.001000'
    pictures tens/{0,10,20,30,50}.png
    refused 'picture 40 is missing' measured tens x1
    # Names that are times of day make no series, and no URLs.
    pictures times/{120001,120034,120102,120131}.png
    same "$(measured times x1)" '0|1|2|3'
    pictures 9:59.jpg 10:00.jpg
    same "$(measured '*.jpg' x1)" '0|1'
}

source_several_videos_are_one_recording() {
    local part
    for part in 9 10 11; do
        frames=$((part * 3)) h264 "part$part.mp4" keyint=10:bframes=3
        echo "file part$part.mp4" >>list
    done
    ff -f concat -i list -fps_mode passthrough -f framecrc - | checksums | cut -d, -f2 >want
    launch -lavfi "$(under_test 'part*.mp4')" -fps_mode passthrough -f framecrc - | checksums | tr -d ' ' >got
    diff <(paste -d, <(seq 0 89) <(tr -d ' ' <want)) got
    size=64x48 frames=5 h264 part12.mp4 keyint=10
    refused "'part12.mp4' differs from the first file in its size" measured 'part*.mp4' x
}

source_reordering_that_begins_in_mid_stream() {
    frames=100 h264 plain.h264 keyint=20:bframes=0
    frames=60 h264 reordered.h264 keyint=20:bframes=3:b-adapt=0
    cat plain.h264 reordered.h264 plain.h264 | ff -f h264 -i - -c copy in.avi
    agrees_despite_messages in.avi
}

source_rate_replaces_the_times() {
    frames=100 h264 in.mp4 keyint=10:bframes=3
    same "$(measured in.mp4:rate=2000:duration=0.002 pts_time)" '0.000000|0.000500|0.001000|0.001500'
    same "$(measured in.mp4:rate=1/2:start=196 pts_time x)" \
        "$(measured in.mp4:start=3.92 x | awk -F'|' '{ print "196.000000", $1 "|198.000000", $2 }')"
}

# summary INPUT_OPTION... GRAPH_START
summary() {
    ff -v warning "${@:1:$#-1}" "${*: -1}centroid=summary_file=summary" -f null - 2>said
    columns seconds distance mean_speed <summary
}

test_an_assumed_rate_gives_no_speed() {
    pictures {1,2,3}.png
    ff -i %d.png -f rawvideo raw.gray
    ff -framerate 50 -i %d.png -c:v libx264 -qp 0 timed.h264
    same "$(summary -lavfi decode=%d.png,)" ' 2.0000 '
    grep 'states no frame rate.*no seconds or speeds' said
    same "$(summary -lavfi "decode=raw.gray:f=rawvideo:format_opts='video_size=32x8\\:pixel_format=gray',")" ' 2.0000 '
    same "$(summary -lavfi decode=%d.png:rate=25,)" '0.080000 2.0000 25.0000'
    same "$(summary -lavfi decode=%d.png:format_opts=framerate=25,)" '0.080000 2.0000 25.0000'
    same "$(summary -lavfi decode=%d.png,setpts=N/TB,)" '2.000000 2.0000 1.0000'
    same "$(summary -lavfi decode=timed.h264,)" '0.040000 2.0000 50.0000'
    nothing "$(cat said)"
    needs muxer tiffstack
    ff -lavfi decode=%d.png stack.tif
    same "$(summary -i stack.tif -vf '')" ' 2.0000 '
    same "$(summary -framerate 10 -i stack.tif -vf '')" '0.200000 2.0000 10.0000'
}

test_netpbm_keeps_its_levels() {
    local maximum
    for maximum in 1000 4095; do
        printf 'P5\n# 12 bits\n2 1\n%d\n\x00\x00\x03\xe8' $maximum >binary.pgm
        printf 'P2 2 1 %d 0 1000\n' $maximum >text.pgm
        same "$(ff -lavfi decode=binary.pgm -f rawvideo - | numbers u2)" '0 1000'
        same "$(ff -lavfi decode=text.pgm -f rawvideo - | numbers u2)" '0 1000'
    done
    same "$(ff -i binary.pgm -f rawvideo - | numbers u2)" '0 1000'
    printf 'P5 2 1 3\n\x01\x03' >labels.pgm
    same "$(ff -lavfi decode=labels.pgm -f rawvideo - | numbers u1)" '1 3'
}

# regions_of PALETTE: the regions of a picture with the indices 0, 1 and 2. Each colour is BGRA.
regions_of() {
    { printf '\x00\x01\x02\x00%b' "$1" && head -c 1012 /dev/zero; } >picture
    ff -f rawvideo -pixel_format pal8 -video_size 4x1 -i picture -update 1 zones.png
    rows "$(paint 4x1 gray 255)" centroid=regions=zones.png region x1
}

test_a_palette_holds_labels() {
    # The red and the green are of one brightness.
    same "$(regions_of '\0\0\0\xff\0\0\xff\xff\0\x82\0\xff')" '1 1|2 2'
    same "$(regions_of '\0\0\xff\xff\0\0\0\xff\0\x82\0\xff')" '1 0|2 2'
    same "$(regions_of '\x09\x09\x09\xff\0\0\0\xff\x05\x05\x05\xff')" '5 2|9 0'
}

test_the_stream_is_the_one_that_ffmpeg_takes() {
    ff -filter_complex 'testsrc2=s=64x48:d=2;testsrc2=s=96x64:d=0.2' -c:v mpeg4 -disposition:v 0 two.mkv
    same "$(ff -lavfi decode=two.mkv -f md5 -)" "$(ff -i two.mkv -f md5 -)"
}

# avifenc wrote it as 2x2 tiles of 64x70, to be turned by 90 degrees anticlockwise. Unturned, it is
# 128x140 and has a white box from (60, 50) to (69, 79).
source_a_picture_in_tiles() {
    needs decoder libdav1d
    cp "$PROJECT/tests/data/tiles.avif" .
    same "$(measured tiles.avif:autorotate=0 x1 y1 x2 y2 area)" '60 50 69 79 300'
    same "$(measured tiles.avif x1 y1 x2 y2 area)" '50 58 79 67 300'
}

test_a_change_of_depth_does_not_move_a_threshold() {
    local graph
    ff -lavfi "$(paint 8x8 gray 100)" 1.png
    ff -lavfi "$(paint 8x8 gray16 25700)" 2.png
    for graph in centroid=150{,:stats_file=rows} binarize=150,centroid; do
        refused 'from a depth of 8 bits.*to 16' ff -lavfi "decode=%d.png,$graph" -f null -
        refused 'from a depth of 8 bits.*to 16' ff -i %d.png -vf "$graph" -f null -
    done
    same "$(ff -lavfi decode=%d.png,centroid=stats_file=- -f null - | columns area)" '0|0'
    same "$(ff -lavfi decode=%d.png,convert=gray16:range=full,centroid=25000:stats_file=- -f null - | columns area)" '64|64'
}

test_ignore_errors_passes_a_truncated_end() {
    local file count
    clip in.avi -c:v mjpeg
    clip in.mkv -c:v ffv1
    clip in.y4m
    h264 in.mp4 keyint=20 -movflags faststart
    for file in in.*; do
        truncate -s $(($(wc -c <"$file") * 3 / 4)) "$file"
        ff -lavfi "decode=$file" -f null - 2>/dev/null && fail "$file passed"
        ff -lavfi "decode=$file:ignore_errors=1,centroid=stats_file=rows" -f null - 2>/dev/null
        count=$(wc -l <rows)
        ((count > 70 && count < 110)) || fail "$file gave $count rows"
    done
}

# Arithmetic codes decode zeros to something valid, so only the checksum can tell.
test_a_wrong_checksum_in_ffv1() {
    local share
    frames=30 clip whole.mkv -c:v ffv1 -level 3 -slicecrc 1
    for share in 3 5 7; do
        cp whole.mkv bad.mkv
        dd if=/dev/zero of=bad.mkv bs=1 count=8 seek=$(($(wc -c <whole.mkv) * share / 10)) conv=notrunc status=none
        ff -lavfi decode=bad.mkv -f null - 2>said && fail 'it passed'
        grep 'The input is damaged' said
    done
}

# fails_with_zeros_at FILE OFFSET: the file of tests/data is sound, until 24 bytes are zeroed.
fails_with_zeros_at() {
    cp "$PROJECT/tests/data/$1" .
    ff -lavfi "decode=$1" -f null -
    dd if=/dev/zero "of=$1" bs=1 count=24 "seek=$2" conv=notrunc status=none
    ff -lavfi "decode=$1" -f null - 2>said && fail "$1 passed"
    grep 'The input is damaged' said
}

# SVT-AV1 made it from testsrc2. dav1d 1.0 overlooks each of these.
test_damage_to_av1() {
    local offset
    needs decoder libdav1d
    for offset in 1000 3000 5000; do
        fails_with_zeros_at av1.ivf $offset
    done
}

# VP9 can tell only in the header of a frame, which follows the 4 bytes of a Matroska block.
test_damage_to_vp9() {
    local block
    block=$(ffprobe -v error -show_entries packet=pos -of csv=p=0 "$PROJECT/tests/data/odd-vp9.mkv" | sed -n 3p)
    fails_with_zeros_at odd-vp9.mkv $((block + 4))
}

test_an_interrupt_ends_a_stalled_pipe() {
    local writer
    frames=300 h264 in.ts keyint=20
    mkfifo pipe
    exec {writer}<>pipe
    timeout --preserve-status -s KILL 60 ffmpeg -nostdin -v error -lavfi decode=-,centroid=stats_file=rows -f null - <pipe &
    cat in.ts >&$writer
    interrupt rows 290
}

test_a_limit_on_addresses() {
    size=640x480 frames=60 h264 in.mp4 keyint=10
    same "$(ulimit -v 900000 && ff -cpucount 64 -filter_complex_threads 1 -lavfi decode=in.mp4:memory=50G -threads 1 -f md5 -)" "$(ff -i in.mp4 -f md5 -)"
}

test_temporal_filters_come_before_ours() {
    local filter source
    source=$(frames=5 paint 8x8 gray 200)
    for filter in tmix tmedian tblend=all_mode=average lagfun; do
        same "$(ff -lavfi "$source,$filter,trim=end_frame=1,centroid=weight=intensity:stats_file=-" -f null - | columns mass)" 12800
    done
}
