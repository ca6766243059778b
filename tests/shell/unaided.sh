# shellcheck shell=bash disable=SC2154
# SPDX-License-Identifier: LGPL-2.1-or-later
# lavfi-vision-track, which takes the GPU if there is one.

# clip FILE FORMAT LUMA [NOISE]: two seconds at 160x120.
clip() {
    ff -lavfi "$(frames=50 paint 160x120 "$2" "$3" 128 128),noise=alls=${4-8}:allf=t,scale,format=$2" -c:v ffv1 -f matroska "file:$1"
}

# disk X Y: an expression for paint.
disk() {
    echo "lt(hypot(X-($1),Y-($2)),6)"
}

# follows VIDEO X Y: it finds one thing, which in every frame n is within a pixel of those expressions.
follows() {
    rm -rf out
    lavfi-vision-track "$1" out >log
    awk -F, "NR > 1 { n = \$1; wrong += \$3 != 0 || (\$4 - ($2)) ^ 2 + (\$5 - ($3)) ^ 2 > 1 } END { exit wrong || NR != 51 }" out/track.csv
}

# gives_up PATTERN VIDEO
gives_up() {
    local status=0
    lavfi-vision-track "$2" out >/dev/null 2>error || status=$?
    same $status 2
    grep -q "nothing convincing was found: $1" error
    test ! -e out
}

test_a_dark_animal_beside_dark_furniture() {
    clip in.mkv yuv420p "200-150*max($(disk 20+2*N 60),lt(Y,20))"
    follows in.mkv 20+2*n 60
    same "$(columns frames <out/summary.csv)" 50
    same "$(ffprobe -v error -count_frames -show_entries stream=nb_read_frames,pix_fmt -of csv=p=0 out/marked.mp4)" yuv420p,50
    # On a gray video, only marks and paths have colour.
    same "$(ff -i out/marked.mp4 -vf binarize=hue=340\|20:saturation=0.3\|1,centroid=stats_file=- -f null - | columns found | tr '|' ' ' | census)" 50x1
    ff -i out/track.png -vf binarize=saturation=0.5\|1:value=0.5\|1,centroid=stats_file=- -f null - | columns x y |
        awk '{ exit ($1 - 69) ^ 2 + ($2 - 60) ^ 2 > 4 }'
}

test_the_printed_command_gives_the_same_rows() {
    local name="a b,c:d'e\"[f];g\\h=i%.mkv"
    clip "$name" gray "40+150*$(disk 20+2*N 30+N)"
    lavfi-vision-track "$name" >log
    mv "${name%.mkv}-track/track.csv" first.csv
    grep '^ffmpeg ' log | bash 2>/dev/null
    cmp first.csv "${name%.mkv}-track/track.csv"
    same "$(wc -l <first.csv)" 51
}

test_a_sequence_needs_its_rate() {
    ff -lavfi "$(frames=50 paint 160x120 gray "40+150*$(disk 20+2*N 60)")" %d.png
    lavfi-vision-track %d.png out | grep 'states no frame rate'
    same "$(columns seconds frames <out/summary.csv)" ' 50'
    lavfi-vision-track --rate=1/2 %d.png out >log
    same "$(columns seconds frames <out/summary.csv)" '98.000000 50'
    refused 'no number of frames' lavfi-vision-track --rate=2,5 %d.png out
}

test_a_faint_light_spot_in_16_bits() {
    ff -lavfi "$(frames=50 paint 161x121 gray16 "1000+40*random(0)+300*$(disk 20+2*N 60)")" -c:v ffv1 in.mkv
    follows in.mkv 20+2*n 60
}

test_an_animal_that_mostly_rests() {
    clip dark.mkv yuv420p "200-150*$(disk '20+8*max(N-35,0)' 60)"
    follows dark.mkv '20 + 8 * (n > 35 ? n - 35 : 0)' 60
    clip light.mkv yuv420p "50+150*$(disk '20+8*max(N-35,0)' 60)"
    follows light.mkv '20 + 8 * (n > 35 ? n - 35 : 0)' 60
}

test_a_brief_visitor() {
    clip in.mkv yuv420p "200-150*$(disk '10*(N-20)' 60)*between(N,22,33)"
    lavfi-vision-track in.mkv out >log
    same "$(columns id frames <out/summary.csv)" '0 12'
}

test_animals_that_cross_keep_their_ids() {
    clip in.mkv yuv420p "200-150*max($(disk 30+2*N 57),$(disk 130-2*N 63))"
    lavfi-vision-track in.mkv out >log
    same "$(tail -n 2 out/track.csv | awk -F, '{ printf "%d %.0f %.0f\n", $3, $4, $5 }' | xargs)" '0 128 57 1 32 63'
}

# crowd SHAPE: 80 of them, which drift to the right in lanes. The shape is an expression of ld(0) and ld(1).
crowd() {
    ff -lavfi "$(frames=40 paint 400x320 gray "st(0,mod(X,40)-8-N/2);st(1,mod(Y,40)-10);$1"),noise=alls=4:allf=t,scale,format=gray" -c:v ffv1 in.mkv
    lavfi-vision-track in.mkv out >log
    same "$(columns frames <out/summary.csv | tr '|' ' ' | census)" 80x40
}

test_many_small_spots() {
    crowd '40+150*exp(-(ld(0)^2+ld(1)^2)/8)'
    grep -E '^ffmpeg .*mkv,spots(_cuda)?=' log
    awk -F, 'NR > 1 && (($4 - $1 / 2) % 40 - 8) ^ 2 + ($5 % 40 - 10) ^ 2 > 0.2 ^ 2 { exit 1 }' out/track.csv
}

test_spots_among_more_that_stand_still() {
    crowd '220-150*exp(-(ld(0)^2+ld(1)^2)/8)-150*exp(-((mod(X,13)-6)^2+(ld(1)-20)^2)/8)'
    grep -E '^ffmpeg .*sign=darker,spots(_cuda)?=' log
}

test_a_crowd_of_long_animals_is_counted() {
    crowd '220-150*lt(hypot(ld(0)/2,ld(1)/8),1)'
    grep -E '^ffmpeg .*blobs.*count=80' log
}

test_nothing_convincing() {
    clip noise.mkv yuv420p 100
    gives_up 'nothing that moves' noise.mkv
    clip still.mkv yuv420p "200-150*$(disk 50 50)" 0
    gives_up 'nothing that moves' still.mkv
    clip pan.mkv yuv420p '128+80*sin((X+3*N)/5)*sin(Y/6)'
    gives_up 'much of the picture changes' pan.mkv
    ff -i pan.mkv -frames 1 one.png
    gives_up 'there are fewer than 3' one.png
}

test_bad_input() {
    echo text >notes.mp4
    lavfi-vision-track notes.mp4 2>&1 | grep "'./notes.mp4' has no video" || [ "${PIPESTATUS[*]}" = '1 0' ]
    refused 'is not a file' lavfi-vision-track missing.mp4
    refused usage lavfi-vision-track
    mv notes.mp4 marked.mp4
    refused 'would be overwritten' lavfi-vision-track marked.mp4 .
}

# found VIDEO: reads a reference's rows of frame, x and y. In 90% of them an object is to be within 20 px.
found() {
    cat >reference
    rm -rf out
    lavfi-vision-track "$1" out >log
    awk -F, 'NR == FNR { if (FNR > 1) { n = ++count[$1]; x[$1, n] = $4; y[$1, n] = $5 } next }
        { for (n = count[$1 + 0]; n > 0; n--) if ((x[$1 + 0, n] - $2) ^ 2 + (y[$1 + 0, n] - $3) ^ 2 <= 400) { near++; break } }
        END { printf "# %.1f%% of %d rows\n", 100 * near / FNR, FNR; exit near < 0.9 * FNR }' out/track.csv reference
}

# tracktor NAME ROWS
tracktor() {
    sample "tracktor/$1_video.mp4"
    sample "tracktor/$1_video_tracked.csv"
    ff -i "$1_video.mp4" -an -c copy -frames "$2" part.mp4
    awk -F, -v rows="$2" 'NR > 1 && $2 <= rows { print $2 - 1 "," $3 "," $4 }' "$1_video_tracked.csv" | found part.mp4
}

test_a_mouse() {
    tracktor mouse 1000
    same "$(columns id <out/summary.csv)" 0
}

test_a_tractor() {
    tracktor tractor 70
    (($(wc -l <out/track.csv) <= 4 * 70))
}

test_a_shoal() {
    sample fasttrack/fish.mp4
    sample fasttrack/fish_tracked.csv
    tail -n +2 fish_tracked.csv | cut -d, -f1,3,4 | found fish.mp4
    same "$(columns id <out/summary.csv | tr '|' ' ')" "$(echo {0..13})"
}

test_particles_in_water() {
    sample trackpy/bulk_water.mp4
    sample trackpy/bulk_water_tracked.csv
    tail -n +2 bulk_water_tracked.csv | cut -d, -f1,3,4 | found bulk_water.mp4
    grep -E '^ffmpeg .*mp4,spots(_cuda)?=' log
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
    refused 'another run is writing' flock trial-track/.source lavfi-vision-track --force trial.mkv
    lavfi-vision-track --force trial.mkv >log
    same "$(columns y <trial-track/track.csv | rounded | tr '|' ' ' | census)" 50x90
    mkdir mine && echo 'a drawing' >mine/track.png
    refused 'track.png of another video.*--force' lavfi-vision-track trial.mkv mine
}
