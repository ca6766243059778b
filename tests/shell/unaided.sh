# shellcheck shell=bash disable=SC2154
# SPDX-License-Identifier: LGPL-2.1-or-later
# What lavfi-vision-track chooses, and the options that overrule it.

# shellcheck source=tests/shell/tracking
. "$PROJECT/tests/shell/tracking"

# gives_up PATTERN VIDEO
gives_up() {
    ends_with 2 "$2" out
    grep "nothing convincing was found: $1" error || fail "$(cat error)"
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
    clip in.mkv yuv420p "200-150*$(disk '12*(N-21)' 60)*between(N,22,33)"
    ends_with 0 --count 0 in.mkv out
    same "$(columns id frames <out/summary.csv)" '0 12'
}

test_floats_in_their_own_units() {
    needs muxer tiffstack
    ff -lavfi "$(frames=50 paint 160x120 grayf32 "-0.02+0.001*random(0)+0.01*$(disk 20+2*N 60)")" in.tif
    follows in.tif 20+2*n 60
    follows in.tif 20+2*n 60 --background none --threshold=-0.015
    follows in.tif 20+2*n 60 --threshold 0.004
}

test_an_animal_that_only_fidgets() {
    clip in.mkv gray "30+190*max($(animal 80 60 1),lt(abs(X-84),1.5)*between(Y,54,66)*lt(mod(N,4),1))"
    follows in.mkv 80 60
}

test_an_animal_that_never_moves() {
    clip in.mkv gray "30+190*$(animal 80 60 -1)"
    follows in.mkv 80 60
    grep 'known by shape alone' log
    same "$(columns heading <out/track.csv | rounded | tr '|' ' ' | census)" 50x180
}

test_the_light_changes() {
    clip in.mkv yuv420p "16+(190-X/2-100*$(disk 20+2*N 60))*(1-0.4*gt(N,20))" 4
    follows in.mkv 20+2*n 60
}

test_a_clock_is_no_animal() {
    local digits='between(Y,4,15)*between(X,6,59)*lt(mod(X,6),2)*gt(sin(99*(floor(Y/4)+floor(X/6)*3+N*N*gt(X,47))),-0.6)'
    clip in.mkv gray "200-170*max($digits,$(disk 20+2*N 70 4))"
    follows in.mkv 20+2*n 70
}

# Its stripes have the level of the floor, and come and go.
test_the_pieces_of_an_animal_are_joined() {
    clip in.mkv gray "40+180*lt(hypot((X-30-2*N)/20,(Y-60)/8),1)*gt(abs(abs(X-30-2*N)-6*mod(N,2)),2.5)"
    follows in.mkv 30+2*n 60
    clip two.mkv gray "40+180*max($(disk 22+2*N 60),$(disk 38+2*N 60))"
    follows two.mkv 30+2*n 60 --size 30
}

test_animals_that_cross_keep_their_ids() {
    clip in.mkv yuv420p "200-150*max($(disk 30+2*N 57),$(disk 130-2*N 63))"
    ends_with 0 in.mkv out
    same "$(columns id x y <out/track.csv | rounded | cut -d'|' -f99-)" '0 128 57|1 32 63'
    ends_with 3 --swap 40:0:1 --swap=45:1:0 --swap 48:0:1 in.mkv out
    same "$(columns id y <out/track.csv | rounded | tr '|' '\n' | awk '$1 == 0 { print $2 }' | tail -n 11 | xargs)" '57 63 63 63 63 63 57 57 57 63 63'
}

# plate WELL: six wells, with an animal in each. That of the fifth never moves.
plate() {
    local turn='0.2*N*gt(abs(floor(X/50)-1)+lt(Y,50),0)+floor(X/50)'
    size=150x100 clip in.mkv gray "st(0,mod(X,50)-25);st(1,mod(Y,50)-25);st(2,$turn);($1)*(1-0.7*lt(hypot(ld(0)-12*cos(ld(2)),ld(1)-12*sin(ld(2))),3.5))"
    ends_with 0 --force "${@:2}" in.mkv out
    same "$(columns id region frames <out/summary.csv)" '0 1 50|1 2 50|2 3 50|3 4 50|4 5 50|5 6 50'
    same "$(columns distance <out/summary.csv | tr '|' '\n' | awk '{ print ($1 > 100) }' | xargs)" '1 1 1 1 0 1'
}

test_a_plate_of_wells() {
    plate 'if(lt(hypot(ld(0),ld(1)),21),220-X/2,30)'
    plate 'if(between(hypot(ld(0),ld(1)),21,23),90,200)'
    plate 200 --arenas 3x2
    ff -lavfi "$(paint 150x100 gray '1+floor(X/50)+3*floor(Y/50)')" wells.png
    plate 200 --arenas wells.png
}

# headings: how often each is in track.csv, to the nearest 10 degrees.
headings() {
    awk -F, 'NR > 1 { print $NF == "" ? -1 : int($NF / 10 + 0.5) % 36 * 10 }' out/track.csv | xargs | census
}

test_head_and_tail() {
    clip in.mkv gray "200-170*$(animal '30+3*N-6*max(N-35,0)' 60 1)"
    ends_with 0 --force in.mkv out
    same "backs up: $(headings)" 'backs up: 50x0'
    clip in.mkv gray "200-170*lt(hypot((X-80)/4,(Y-100+3*min(N,25))/9),1)"
    ends_with 0 --force in.mkv out
    same "has no tail, and stops: $(headings)" 'has no tail, and stops: 50x270'
    clip in.mkv gray "200-170*$(disk 20+2*N 60)"
    ends_with 0 --force in.mkv out
    same "is round: $(headings)" 'is round: 50x-1'
}

# crowd SHAPE: 80 of them, which drift to the right in lanes. The shape is an expression of ld(0) and ld(1).
crowd() {
    ff -lavfi "$(frames=40 paint 400x320 gray "st(0,mod(X,40)-8-N/2);st(1,mod(Y,40)-10);$1"),noise=alls=4:allf=t,scale,format=gray" -c:v ffv1 in.mkv
    lavfi-vision-track in.mkv out >log
    same "$(columns frames <out/summary.csv | tr '|' ' ' | census)" 80x40
}

test_many_small_spots() {
    crowd '40+150*exp(-(ld(0)^2+ld(1)^2)/8)'
    grep -E '^ffmpeg .*full,spots(_cuda)?=' log
    awk -F, 'NR > 1 && (($4 - $1 / 2) % 40 - 8) ^ 2 + ($5 % 40 - 10) ^ 2 > 0.2 ^ 2 { exit 1 }' out/track.csv
}

test_spots_among_more_that_stand_still() {
    crowd '220-150*exp(-(ld(0)^2+ld(1)^2)/8)-150*exp(-((mod(X,13)-6)^2+(ld(1)-20)^2)/8)'
    grep -E '^ffmpeg .*sign=darker(:gain=1)?,spots(_cuda)?=' log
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

test_options_overrule() {
    clip in.mkv gray "120-90*$(disk 20+2*N 30)+60*$(disk 140-2*N 90)"
    follows in.mkv 20+2*n 30
    follows in.mkv 140-2*n 90 --sign lighter
    follows in.mkv 140-2*n 90 --roi '0, 60, 160, 60'
    follows in.mkv 20+2*n 30 --background none --sign darker --threshold 80
    grep -E 'blobs(_cuda)?=80:invert=1' log
    follows in.mkv 140-2*n 90 --background extreme --sign lighter --threshold 20 --roi 0,60,160,60
    ff -lavfi "$(paint 160x120 gray 120)" empty.png
    follows in.mkv 20+2*n 30 --background empty.png --count 1 --max-step 9 --gain off --objects animals --join 3 --edge drop
    grep -E 'darker,gaussian.*close:size=3.*edge=drop.*count=1:max_distance=9:' log
}

test_time_scale_and_zones() {
    clip in.mkv gray "40+150*$(disk 20+2*N 60)" 0
    ff -lavfi "$(paint 160x120 gray '5*between(X,59,78)')" zones.png
    ends_with 0 --start 0.4 --duration 0:01.2 --scale 0.5 --bin 1 --zones zones.png --video none in.mkv out
    same "$(columns frame x x_scaled y_scaled <out/track.csv | rounded | cut -d'|' -f1,30-)" '0 40 20 30|29 98 49 30'
    same "$(columns region bin_start frames distance <out/summary.csv | rounded)" '0 0 10 10|0 1 10 9|5 0 5 5|5 1 5 5'
    test ! -e out/marked.mp4
}

test_a_channel_of_a_hyperstack() {
    needs demuxer tiffstack
    python3 -c 'import tifffile' 2>/dev/null || skip 'Python has no tifffile'
    python3 -c "
import numpy, tifffile
stack = numpy.full((50, 2, 120, 160), 500, 'u2')
for n, frame in enumerate(stack):
    frame[1, 56:65, 16 + 2 * n : 25 + 2 * n] = 900
tifffile.imwrite('in.tif', stack, imagej=True, metadata={'axes': 'TCYX', 'finterval': 2})"
    refused channel lavfi-vision-track in.tif out
    ends_with 2 --channel 1 in.tif out
    follows in.tif 20+2*n 60 --channel 2
    same "$(columns seconds <out/summary.csv)" 98.000000
}

test_a_sequence_needs_its_rate() {
    ff -lavfi "$(frames=50 paint 160x120 gray "40+150*$(disk 20+2*N 60)")" %d.png
    lavfi-vision-track %d.png out | grep 'states no frame rate'
    same "$(columns seconds frames <out/summary.csv)" ' 50'
    lavfi-vision-track --rate=1/2 %d.png out >log
    same "$(columns seconds frames <out/summary.csv)" '98.000000 50'
    refused 'is not a number of frames' lavfi-vision-track --rate=2,5 %d.png out
}

# The floor has tiles of uneven shades. In the scene, the animal walks along y = 60.
drifting_floor() {
    echo "st(0,X-0.2*N);st(1,Y+0.1*N);170+30*sin(ld(0)/4+2*sin(ld(1)/9))*sin(ld(1)/3+2*sin(ld(0)/11))"
}

test_a_camera_that_drifts() {
    clip in.mkv gray "$(drifting_floor)-120*lt(hypot(ld(0)-25-2*N,ld(1)-60),7)" 4
    follows in.mkv 25+2*n 60
    grep "first frame's coordinates, as the camera drifts by 11 pixels" log
    test -s out/reference.png
    grep '^ffmpeg.*register' log | bash -s 2>/dev/null
    same "$(columns frame x y <out/repeated-track.csv)" "$(columns frame x y <out/track.csv)"
    lavfi-vision-track --force --drift off in.mkv out >log 2>&1 || grep -E 'camera' log
    test ! -e out/reference.png
}

test_a_drift_that_is_lost_for_a_while() {
    clip in.mkv gray "if(between(N,20,24),170,$(drifting_floor))-120*lt(hypot(X-25-2.2*N,Y-60+0.1*N),7)" 4
    ends_with 3 in.mkv out
    grep 'in 5 frames that could not be corrected' error
    clip bare.mkv gray 200 0
    ends_with 1 --drift on bare.mkv bare
    grep 'cannot be registered' error
}
