# shellcheck shell=bash disable=SC2154
# SPDX-License-Identifier: LGPL-2.1-or-later
# The files of lavfi-vision-track: for one video, for a batch, and when things go wrong.

# shellcheck source=tests/shell/tracking
. "$PROJECT/tests/shell/tracking"

ODD_NAME="=a b,c:d'e\"[f];g\\h<img src=x>%.mkv"

# mover FILE [Y]
mover() {
    clip "$1" gray "40+150*$(animal 30+2*N "${2-60}" 1)"
}

test_the_printed_command_gives_the_same_rows() {
    local folder=${ODD_NAME%.mkv}-track
    mover "$ODD_NAME"
    ends_with 0 --scale 2 "$ODD_NAME"
    grep '^ffmpeg ' log | bash 2>/dev/null
    same "$(head -n 1 "$folder/track.csv")" "$(head -n 1 "$folder/repeated-track.csv"),heading,x_scaled,y_scaled"
    cut -d, -f1-15 "$folder/track.csv" | cmp - "$folder/repeated-track.csv"
    cmp "$folder/summary.csv" "$folder/repeated-summary.csv"
}

gpu_both_devices_give_the_same_rows() {
    local format
    for format in yuv420p gray16; do
        frames=20 size=97x61 clip in.mkv $format "(200-X/2-120*$(animal 25+3*N 30 1))*(1-0.3*gt(N,9))*$([ $format = gray16 ] && echo 20 || echo 1)" 0
        ends_with 0 --force --device cuda in.mkv gpu
        grep blobs_cuda log
        ends_with 0 --force --device cpu in.mkv cpu
        cmp gpu/track.csv cpu/track.csv
        cmp gpu/summary.csv cpu/summary.csv
        same "$(ffprobe -v error -count_frames -show_entries stream=width,height,nb_read_frames -of csv=p=0 gpu/marked.mp4)" 96,60,20
    done
}

test_the_size_of_the_marked_video() {
    frames=9 size=1200x64 clip in.mkv gray "40+150*$(disk 500+12*N 30)"
    ends_with 0 in.mkv out
    same "$(ffprobe -v error -show_entries stream=width,height -of csv=p=0 out/marked.mp4)" 960,50
    ends_with 0 --video full in.mkv out
    same "$(ffprobe -v error -show_entries stream=width,height -of csv=p=0 out/marked.mp4)" 1200,64
    ends_with 0 --video none in.mkv out
    same "$(cd out && echo * .??*)" 'background.png report.html summary.csv track.csv track.png .source'
}

test_the_report_in_a_browser() {
    command -v chromium >/dev/null || skip 'there is no chromium'
    clip "$ODD_NAME" gray "40+150*$(animal 30+2*N 60 1)*not(between(N,20,29))"
    ends_with 3 "$ODD_NAME" out
    mv out/report.html . && rm -r out
    python3 "$PROJECT/tests/read_report.py" report.html >seen
    same "$(sed -n 's/^heading: //p' seen)" "$ODD_NAME"
    same "$(sed -n 's/^command: //p' seen)" "$(grep '^ffmpeg ' log)"
    same "$(sed -n 's/^sections: //p' seen)" 'Doubts|Close-ups|Summary|Settings'
    grep -E '^captions: Paths.*\|Occupancy.*\|Speed.*\|Count.*\|Frame 20, at 0.80 s\|Frame 0' seen
    grep -x 'pictures that decode: 8 of 8' seen
    grep -x 'lines in charts: 2' seen
    grep -x 'things from outside: 0' seen
    grep -x 'is wider than its window: false' seen
}

test_bad_input() {
    local option
    echo text >notes.mp4
    refused "'notes.mp4' cannot be read" lavfi-vision-track notes.mp4
    refused 'is not a file' lavfi-vision-track missing.mp4
    refused 'a pipe or a camera will not do' lavfi-vision-track /dev/null
    refused usage lavfi-vision-track
    mover in.mkv
    for option in count=1.5 sign=up threshold=-5 size=0 roi=1,2,3 roi=500,0,9,9 arenas=0x2 swap=5:1 swap=50:0:1 swap=5:0:1 \
        scale=0,5 start=soon background=none.png zones=none.png video=big device=tpu; do
        refused "--${option%=*}" lavfi-vision-track "--$option" in.mkv out
    done
    head -c $(($(stat -c %s in.mkv) * 3 / 4)) in.mkv >cut.mkv
    refused 'cut.mkv.*(truncated|damaged)' lavfi-vision-track cut.mkv out
    same "$(echo *)" 'cut.mkv error in.mkv notes.mp4'
    ends_with 0 --ignore-errors cut.mkv out
    mv in.mkv marked.mp4
    refused 'would be overwritten' lavfi-vision-track --force marked.mp4 .
}

test_the_results_of_another_video_are_kept() {
    mkdir day1 day2
    clip day1/trial.mkv gray "40+150*$(disk 20+2*N 30)"
    clip day2/trial.mkv gray "40+150*$(disk 20+2*N 90)"
    lavfi-vision-track day1/trial.mkv >log
    cksum trial-track/* >before
    refused 'another video.*day1/trial.mkv.*--force' lavfi-vision-track day2/trial.mkv
    cksum trial-track/* | cmp before
    # The same video under another name, and then another one under that name.
    mv day1/trial.mkv trial.mkv
    lavfi-vision-track trial.mkv >log
    cp day2/trial.mkv trial.mkv
    refused 'another video.*--force' lavfi-vision-track trial.mkv
    refused 'Another run is writing' flock trial-track lavfi-vision-track --force trial.mkv
    lavfi-vision-track --force trial.mkv >log
    same "$(columns y <trial-track/track.csv | rounded | tr '|' ' ' | census)" 50x90
    mkdir mine && echo 'a drawing' >mine/track.png
    refused 'track.png of another video.*--force' lavfi-vision-track trial.mkv mine
}

test_a_retouched_background_is_kept() {
    mover in.mkv
    ends_with 0 in.mkv out
    ff -lavfi color=0x282828:s=160x120,format=rgb24 -frames 1 mine.png && cp mine.png out/background.png
    ends_with 0 --background out/background.png in.mkv out
    cmp mine.png out/background.png
}

# The run is held when it prints its command, by a pipe that is full.
test_an_interrupted_run_leaves_the_earlier_results() {
    local status=0 pipe
    mover in.mkv
    ends_with 0 in.mkv out
    cksum out/* out/.source >before
    mkfifo full && exec {pipe}<>full
    dd if=/dev/zero of=full bs=4096 oflag=nonblock 2>/dev/null || true
    lavfi-vision-track --scale 2 in.mkv out 1>&$pipe &
    until [ -d out/.unfinished ]; do sleep 0.05; done
    kill -TERM $!
    wait $! || status=$?
    same $status 143
    test ! -e out/.unfinished
    cksum out/* out/.source | cmp before
    (ulimit -f 8 && ends_with 1 --scale 2 in.mkv out)
    grep -E 'cannot be (written|kept)|too large' error
    test ! -e out/.unfinished
    cksum out/* out/.source | cmp before
}

# videos: the first column of the joined summary, as Python reads it.
videos() {
    python3 -c 'import csv; print(*(row["video"] for row in csv.DictReader(open("all/summary.csv"))), sep="|")'
}

test_a_batch() {
    mkdir day1 day2
    mover day1/trial.mkv 30 && mover day2/trial.mkv 90 && mover "$ODD_NAME"
    clip dim.mkv gray "40+110*$(animal 30+2*N 60 1)"
    clip empty.mkv gray 40
    echo text >bad.mp4
    ends_with 1 -o all day1/trial.mkv bad.mp4 day2/trial.mkv "$ODD_NAME" dim.mkv
    same "$(videos)" "./$ODD_NAME|day2/trial.mkv|dim.mkv|day1/trial.mkv"
    same "$(grep -oE 'blobs(_cuda)?=[^s]*' log | uniq -c | awk '{ print $1 }')" 4
    # What is finished is skipped in any order, and what is added is measured alike.
    stat -c '%n %i %y' all/*/track.csv >before
    grep -oE -m 1 'blobs(_cuda)?=[^s]*' log >settings
    ends_with 0 -o all dim.mkv day2/trial.mkv day1/trial.mkv
    stat -c '%n %i %y' all/*/track.csv | cmp before
    clip late.mkv gray "40+200*$(animal 30+2*N 60 1)"
    ends_with 2 -o all late.mkv empty.mkv
    grep -Ff settings log
    same "$(videos)" "./$ODD_NAME|day2/trial.mkv|dim.mkv|late.mkv|day1/trial.mkv"
    # Other options give other numbers, which must not be mixed with those.
    ends_with 0 -o all --scale 2 dim.mkv
    same "$(videos)" dim.mkv
    grep 'all/late was measured with other settings' log
}

test_a_correction_in_a_batch_lasts() {
    clip in.mkv gray "200-150*max($(disk 30+2*N 30),$(disk 130-2*N 90))"
    ends_with 0 -o all in.mkv
    ends_with 3 -o all --swap 25:0:1 in.mkv
    ends_with 0 -o all in.mkv
    same "$(columns id y <all/in/track.csv | rounded | cut -d'|' -f99-)" '0 90|1 30'
    same "$(columns doubts <all/summary.csv)" '1|1'
    refused '--swap corrects one video' lavfi-vision-track -o all --swap 25:0:1 in.mkv in.mkv
    echo 'my own table' >all/summary.csv
    refused 'is not the summary of a batch' lavfi-vision-track -o all in.mkv
}
