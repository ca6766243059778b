# shellcheck shell=bash disable=SC2154
# SPDX-License-Identifier: LGPL-2.1-or-later
# The command lines of the manual, run as they are printed.

# The stand-in has no NVDEC, so it is sent the frames that would come from there.
without_nvdec() {
    local start='-i input.mp4[ \\\n]*-(vf|lavfi)[ \\\n]*"?'
    if [ "$GPU" = real ]; then cat; else sed -zE "s/-hwaccel cuda -hwaccel_output_format cuda ($start)/\1format=nv12,upload_cuda,/g"; fi
}

# Without a GPU, as the manual says to. NVENC is replaced even with one, as not every GPU has it.
adapt() {
    sed 's/h264_nvenc/libx264/; s/ffmpeg /ffmpeg -nostdin -y -v error /' | if [ -n "$twin" ]; then
        sed -E '/download/! s/((drawmarks|follow|canny|maskedmerge|overlay)_cuda[^",;]*)"/\1,download_cuda"/' | without_nvdec
    else
        sed -E 's/-hwaccel cuda -hwaccel_output_format cuda|-init_hw_device cuda|(hw)?upload(_cuda)?,|,download_cuda|_cuda|,hwdownload,format=[a-z0-9]+//g'
    fi
}

arena() {
    needs encoder libx264
    [ -f ../arena.mp4 ] || "$PROJECT/tools/demo/make-clip" ../arena.mp4
    ln -s ../arena.mp4 "${1:-arena.mp4}"
}

# recipe HEADING: runs the shell blocks of one section of the recipes page.
recipe() {
    awk -v heading="## $1" '/^## / { here = $0 == heading } /^```/ { code = $0 == "```sh"; next } here && code' \
        "$PROJECT/doc/recipes.md" | adapt >recipe
    test -s recipe
    bash -e recipe
}

# near FILE: the row of frame 25, where the animal is at (519, 275), is within a pixel of it.
near() {
    awk -F, -v x="${2:-519}" -v y="${3:-275}" '$1 == 25 { found = ($4 - x) ^ 2 + ($5 - y) ^ 2 < 1 } END { exit !found }' "$1"
}

twin_an_animal_in_an_arena() {
    arena
    recipe 'An animal in an arena'
    near track.csv
    same "$(ffprobe -v error -count_frames -show_entries stream=nb_read_frames -of csv=p=0 marked.mp4)" 150
}

# mouse FRAMES: the start of tracktor's video, as arena.mp4.
mouse() {
    takes_long
    sample tracktor/mouse_video.mp4
    sample tracktor/mouse_video_tracked.csv
    ff -i mouse_video.mp4 -an -c copy -frames "$1" arena.mp4
}

# like_the_path WIDTH HEIGHT: zones.csv has the frames in each zone, to 2%, and the distance, to 10%, of the
# path that is read. As in the summary, a step counts once it is a pixel long.
like_the_path() {
    awk -F, -v w="$1" -v h="$2" '
        NR == FNR {
            frames[1 + (($1 - w / 2) ^ 2 + ($2 - h / 2) ^ 2 < (h / 4) ^ 2)]++
            step = sqrt(($1 - x) ^ 2 + ($2 - y) ^ 2)
            if (NR > 1 && step >= 1) distance += 0.1 * step
            if (NR == 1 || step >= 1) { x = $1; y = $2 }
            total++
            next
        }
        FNR > 1 { print "# zone", $2 ":", $5, "frames, and", frames[$2], "by the path"; wrong += ($5 - frames[$2]) ^ 2 > (0.02 * total) ^ 2; ours += $7 }
        END { print "# distance", ours, "and", distance; exit wrong || FNR != 3 || (ours / distance - 1) ^ 2 > 0.1 ^ 2 }' - zones.csv
}

twin_time_in_zones() {
    arena
    recipe 'One animal, with time in zones'
    near track.csv
    awk 'BEGIN { for (n = 0; n < 150; n++) { turn = 8 * atan2(1, 1) * n / 150; printf "%.0f,%.0f\n", 320 + 230 * sin(turn), 180 + 110 * sin(2 * turn) } }' |
        like_the_path 640 360
}

twin_time_in_zones_of_a_mouse() {
    mouse 1500
    recipe 'One animal, with time in zones'
    sed -n 2,1501p mouse_video_tracked.csv | cut -d, -f3,4 | like_the_path 640 480
}

twin_a_shoal() {
    sample fasttrack/fish.mp4
    recipe 'A shoal'
    same "$(columns id <swum.csv | tr '|' ' ')" "$(echo {0..13})"
    same "$(columns frames <swum.csv | tr '|' ' ' | census)" 14x200
}

# The larva of well n swims along it at (12 + n) / 20 px a frame, and those of the last row only in the last third of the time.
twin_a_well_plate() {
    needs encoder libx264
    local swum='(13+floor((X-20)/100)+6*floor((Y-20)/100))/20*if(gte(Y,320),max(N-20,0),N)'
    local well='between(X,20,619)*between(Y,20,419)*lt(hypot(mod(X-20,100)-49.5,mod(Y-20,100)-49.5),48)'
    ff -lavfi "$(frames=31 paint 640x440 yuv420p "60+$well*(140-150*clip(4-hypot(mod(X-20,100)-20-$swum,mod(Y-20,100)-50),0,1))" 128 128)" \
        -c:v libx264 plate.mp4
    recipe 'A well plate'
    test -s wells.png
    same "$(columns found <larvae.csv | tr '|' ' ' | census)" 744x1
    awk -F, 'NR > 1 { wrong += ($7 - (12 + $2) / 20 * ($2 > 18 ? 10 : 30)) ^ 2 > 1 } END { exit wrong || NR != 25 }' activity.csv
    awk -F, 'NR > 1 { swum[$2] += $7; wrong += $1 != $2 - 1 || $12 != NR % 2 }
        END { for (well in swum) wrong += (swum[well] - (12 + well) / 20 * (well + 0 > 18 ? 10 : 30)) ^ 2 > 1.5 ^ 2; exit wrong || NR != 49 }' bins.csv
}

# Tracktor's rows are of the cab's white roof, which the red parts lie around.
twin_a_coloured_object() {
    sample tracktor/tractor_video.mp4
    sample tracktor/tractor_video_tracked.csv
    mv tractor_video.mp4 toy.mp4
    recipe 'A coloured object'
    awk -F, 'NR == FNR { x[$2 - 1] = $3; y[$2 - 1] = $4; next }
        FNR > 1 && $1 in x { near += ($4 - x[$1]) ^ 2 + ($5 - y[$1]) ^ 2 < 20 ^ 2 }
        END { print "#", near, "of 68 within 20 px"; exit near < 62 }' tractor_video_tracked.csv toy.csv
}

needs_trackpy() {
    needs demuxer tiffstack
    python3 -c 'import tifffile, trackpy' 2>/dev/null || skip 'Python has no trackpy or tifffile'
}

# Steps with a sigma of 0.5 px make D = 0.25 / 2 * 24 / 2.85^2 = 0.369.
twin_the_diffusion_of_generated_particles() {
    needs_trackpy
    "$PROJECT/tests/brownian.py" particles.tif
    recipe 'Particles, from a TIFF stack to a diffusion constant' | awk '{ print "#", $0 } $1 == "D" { right = ($3 / 0.369 - 1) ^ 2 < 0.05 ^ 2 } END { exit !right }'
    test -s spots.png
}

# trackpy's own rows give 1.61 t^1.04.
twin_the_diffusion_of_particles_in_water() {
    needs_trackpy
    sample trackpy/bulk_water.mp4
    ff -i bulk_water.mp4 -pix_fmt gray -f rawvideo frames.gray
    python3 -c 'import numpy, tifffile; tifffile.imwrite("particles.tif", numpy.fromfile("frames.gray", "u1").reshape(-1, 424, 640))'
    recipe 'Particles, from a TIFF stack to a diffusion constant' | awk '{ print "#", $0 } $1 == "MSD" { right = ($3 / 1.61 - 1) ^ 2 < 0.05 ^ 2 } END { exit !right }'
}

twin_many_particles() {
    needs encoder libx264
    ff -lavfi "$(frames=10 paint 320x240 yuv420p '30+X/4+120*lt(hypot(mod(X-N,32)-12,mod(Y,30)-15),3.5)' 128 128)" -c:v libx264 particles.mp4
    recipe 'Specks of any shape and size'
    same "$(tail -n +2 particles.csv | cut -d, -f3 | sort | uniq -c | awk '{ print $1 }' | xargs | census)" 80x10
}

twin_a_laser_spot() {
    ff -lavfi "$(frames=2 paint 200x150 gray16 '900+50000*exp(-((X-80.25)^2+(Y-60.5)^2)/200)')" spot-%04d.png
    recipe 'A laser spot in 16 bits'
    grep -cE '"x":80\.2(4[89]|5[01]).*"y":60\.5000.*"row_sums"' spot.jsonl | grep -x 2
}

# Gaussian noise of sigma 1, for paint.
gauss() {
    echo "($(printf 'random(0)+%.0s' {1..12})0-6)"
}

twin_a_few_particles_in_noise() {
    needs encoder libx264
    ff -lavfi "$(paint 640x480 yuv420p "40+3*$(gauss)+150*exp(-((mod(X,200)-100)^2+(Y-99)^2)/12)" 128 128)" -c:v libx264 -qp 0 particles.mp4
    recipe 'Specks of any shape and size'
    same "$(columns x <particles.csv | tr '|' '\n' | xargs printf '%.0f\n' | sort -n | xargs)" '100 300 500'
}

twin_noise_does_not_widen_a_beam() {
    ff -lavfi "$(paint 640x480 gray16 "100+8*$(gauss)+3000*exp(-((X-300)^2+(Y-200)^2)/800)")" spot-%04d.png
    recipe 'A laser spot in 16 bits'
    grep -oE '"m(aj|in)or":[0-9.]+' spot.jsonl | awk -F: '{ print "# D4 sigma", 4 * $2 } 4 * $2 < 76 || 4 * $2 > 84 { exit 1 } END { if (NR != 2) exit 1 }'
}

# Something crosses the left half from 1 s and from 6 s, and the right half from 2 s.
twin_motion_in_zones() {
    needs encoder libx264
    local visit='between(Y,40,59)*between(X-3*mod(N,25),10+160*between(T,2,2.99),29+160*between(T,2,2.99))'
    ff -lavfi "$(frames=175 paint 320x100 yuv420p "40+150*$visit*(between(T,1,2.99)+gte(T,6))" 128 128)" -c:v libx264 arena.mp4
    same "$(recipe "Motion in a camera's zones" | sed 's/ s: motion in zone//' | xargs)" '1.000000 1 2.000000 2 6.000000 1'
}

# At each alarm the mouse, which is some 40 px long, reaches into that half.
twin_motion_of_a_mouse() {
    mouse 1500
    recipe "Motion in a camera's zones" >alarms
    awk -v rate="$(ffprobe -v error -select_streams v -show_entries stream=r_frame_rate -of csv=p=0 arena.mp4)" '
        NR == FNR { split($0, field, ","); x[field[2] - 1] = field[3]; split(rate, r, "/"); next }
        { at = x[int($1 * r[1] / r[2] + 0.5)]; wrong += $NF == 1 ? at > 360 : at < 280; zones[$NF] }
        END { exit wrong || !(1 in zones && 2 in zones) }' mouse_video_tracked.csv alarms
}

twin_a_crop_that_follows() {
    arena
    recipe 'A crop that follows its subject'
    same "$(ffprobe -v error -show_entries stream=width,height -of csv=p=0 subject.mp4)" 160,120
    ff -i subject.mp4 -vf centroid=100:invert=1:stats_file=- -f null - |
        awk -F, 'NR > 1 && ($4 - 80) ^ 2 + ($5 - 60) ^ 2 > 30 ^ 2 { exit 1 } END { exit NR != 151 }'
}

# The animal goes along a straight line, which the lens bends: each place is the model's, from the undistorted one.
twin_a_fisheye_camera() {
    needs encoder libx264
    local place='st(0,(N*25-250)/400);st(1,-0.3);st(2,ld(0)^2+ld(1)^2);st(3,1-0.3*ld(2)+0.08*ld(2)^2)'
    ff -lavfi "$(frames=21 paint 640x360 yuv420p "$place;200-170*clip(9-hypot(X-319.5-400*ld(0)*ld(3),Y-179.5-400*ld(1)*ld(3)),0,1)" 128 128)" \
        -c:v libx264 fisheye.mp4
    recipe 'A fisheye camera, undistorted and then tracked'
    awk -F, 'NR > 1 { wrong += ($4 - 69.5 - 25 * $1) ^ 2 + ($5 - 59.5) ^ 2 > 0.5 ^ 2 } END { exit wrong || NR != 22 }' track.csv
}

# The parts are noisy and lie a pixel off. Those of frames 2 and 5 have a spot.
twin_defects() {
    needs encoder libx264
    ff -lavfi "$(paint 310x240 yuv420p '50+130*lt(mod(X,80),50)*lt(mod(Y,60),40)' 128 128),scale,format=rgb24" golden.png
    ff -lavfi "$(frames=7 paint 310x240 yuv420p "50+130*lt(mod(X+mod(N,2),80),50)*lt(mod(Y,60),40)+6*$(gauss)-100*eq(mod(N,3),2)*lt(hypot(X-105,Y-20*N+20),5)" 128 128)" \
        -c:v libx264 parts.mp4
    recipe 'Defects against a golden picture'
    same "$(columns frame x y <defects.csv | rounded)" '2 105 20|5 105 80'
}

# One pixel in thirty is a speck. What is left is the outline of the square.
twin_edges_in_noise() {
    needs encoder libx264
    ff -lavfi "$(frames=3 paint 320x240 yuv420p 'if(lt(random(0),0.03),235,60+100*between(X,100,199)*between(Y,50,149))' 128 128)" -c:v libx264 -crf 10 noisy.mp4
    recipe 'Edges in a noisy picture'
    ff -i edges.mp4 -vf blobs=127:stats_file=- -f null - |
        awk -F, 'NR > 1 { wrong += ($8 - 99) ^ 2 + ($9 - 49) ^ 2 + ($10 - 199) ^ 2 + ($11 - 149) ^ 2 > 4 } END { exit wrong || NR != 4 }'
}

# The animal is no longer dark anywhere, and a corner of the picture is as it was.
twin_blurring_what_was_found() {
    arena
    recipe 'Blurring whatever was found'
    same "$(ff -i hidden.mp4 -vf centroid=70:invert=1:roi_x=30:roi_y=30:roi_w=580:roi_h=300:stats_file=- -f null - | columns found | tr '|' ' ' | census)" 150x0
    ff -i hidden.mp4 -i arena.mp4 -lavfi blend=all_mode=difference,trim=start_frame=25:end_frame=26,gaussian=1.5,centroid=30:stats_file=- -f null - |
        awk -F, 'NR == 2 { exit ($4 - 519) ^ 2 + ($5 - 275) ^ 2 > 10 ^ 2 || $6 > 3000 }'
}

# Stripes stay sharp in the middle, and beside it are gone.
twin_a_portrait_video() {
    needs encoder libx264
    needs_real_gpu "FFmpeg's own kernels"
    ff -lavfi "$(frames=3 paint 360x640 yuv420p '40+180*lt(mod(X,8),4)' 128 128)" -c:v libx264 portrait.mp4
    recipe 'A portrait video on its blurred self'
    same "$(ffprobe -v error -show_entries stream=width,height,sample_aspect_ratio -of csv=p=0 wide.mp4)" 1280,720,1:1
    ff -i wide.mp4 -frames 1 -vf centroid=80:invert=1:stats_file=- -f null - | awk -F, 'NR == 2 { exit $8 < 436 || $8 > 445 || $10 < 836 || $10 > 841 || $11 - $9 != 719 }'
}

scene() {
    "$PROJECT/tools/demo/make-scene" "$@"
}

twin_steadying_a_stack() {
    needs muxer tiffstack
    scene stage stack.tif
    recipe 'Steadying a microscope stack'
    awk -F, 'NR > 1 { wrong += !$3 || ($4 - 0.8 * $1) ^ 2 + ($5 + 0.5 * $1) ^ 2 > 0.1 ^ 2 } END { exit wrong || NR != 26 }' drift.csv
    ff -lavfi decode=steady.tif,register=stats_file=- -f null - |
        awk -F, 'NR > 1 { wrong += !$3 || $4 ^ 2 + $5 ^ 2 > 0.1 ^ 2 } END { exit wrong || NR != 26 }'
    same "$(ffprobe -v error -show_entries stream=pix_fmt -of csv=p=0 steady.tif)" gray16le
}

twin_following_a_marker() {
    needs encoder libx264
    scene marker marker.mkv
    recipe 'Following a marker'
    awk -F, 'NR > 1 { wrong += $3 || ($4 - 60 - 8 * $1) ^ 2 + ($5 - 120 - 60 * sin($1 / 4)) ^ 2 > 0.25 ^ 2 } END { exit wrong || NR != 26 }' marker.csv
    test -s marked.mp4
}

twin_a_flow_field() {
    scene vortex tracers.mkv
    recipe 'A flow field, drawn as arrows'
    awk -F, 'NR > 1 && $8 { x = $3 - 160; y = $4 - 120; turn = 0.08 * exp(-(x ^ 2 + y ^ 2) / 90 ^ 2); valid++; squares += ($5 + turn * y) ^ 2 + ($6 - turn * x) ^ 2 }
        END { exit NR != 1 + 2 * 19 * 14 || valid < 0.95 * NR || squares / valid > 0.15 ^ 2 }' flow.csv
    test -s arrows-2.png
}

twin_counting_nuclei() {
    needs muxer tiffstack
    scene nuclei nuclei.tif
    recipe 'Counting and measuring nuclei'
    # Half of two disks that overlap has 303 pixels.
    columns area max <nuclei.csv | tr '|' '\n' | awk '{ wrong += $1 < 270 || $1 > 335 || $2 < 37000 } END { exit wrong || NR != 48 }'
    test -s nuclei.png
}

twin_tracking_labels() {
    needs muxer tiffstack
    scene labels masks.tif
    scene cells cells.tif
    recipe 'Tracking the labels of a segmentation network'
    # Each cell has a brightness of its own.
    same "$(columns id mean <cells.csv | tr '| ' ' /' | census | tr ' ' '\n' | grep -c '^12x')" 20
}

twin_a_bayer_camera() {
    scene bayer camera.nut
    recipe 'A Bayer camera, with its lens corrected'
    # Eight blue squares of 40x40 pixels lie in the middle 160x160.
    ff -i straight.png -vf extractplanes=b,blobs=130:connectivity=4:split=3:roi_x=80:roi_y=40:roi_w=160:roi_h=160:min_area=200:stats_file=- -f null - |
        awk -F, 'NR > 1 { wrong += ($4 % 40 - 19.5) ^ 2 + ($5 % 40 - 19.5) ^ 2 > 1 } END { exit wrong || NR != 9 }'
}

test_the_pictures_can_be_made() {
    "$PROJECT/doc/pictures/make" .
    same "$(echo *.png)" "$(cd "$PROJECT/doc/pictures" && echo *.png)"
    same "$(grep -ohP '\(pictures/\K[^)]*' "$PROJECT"/doc/*.md | grep -v / | sort -u | xargs)" "$(echo *.png)"
}

twin_gnu_parallel() {
    command -v parallel >/dev/null || skip 'no GNU parallel'
    export PARALLEL_HOME=$PWD
    # It runs five times, which would take the emulator a minute at the full size.
    arena large.mov
    ff -i large.mov -vf scale=160:90 -c:v libx264 arena.mp4
    ln -s arena.mp4 'second arena.mp4'
    recipe 'Many files, GPUs or machines'
    twin='' decode arena.mp4 gaussian=1.5,centroid=100:invert=1:stats_file=once -f null -
    same "$(columns found <once | tr '|' ' ' | census)" 150x1
    cmp once arena.csv
    cmp once 'second arena.csv'
    cut -d, -f2- once | cmp - joined.csv
}

twin_every_example_of_the_reference_and_the_readme() {
    arena input.mp4
    ff -i input.mp4 -frames 5 -c copy short.mp4
    mv short.mp4 input.mp4
    {
        sed -n '/^@example/,/^@end example/{/^@/!p}' "$PROJECT/doc/filters.texi" | sed 's/@\([@{}]\)/\1/g'
        sed -n '/^build.bin.ffmpeg /,/-f null -$/{s/^build.bin.//;p}' "$PROJECT/README.md"
    } | adapt >examples
    same "$(grep -c '^ff' examples)" $(($(grep -c '^@example' "$PROJECT/doc/filters.texi") + 1))
    bash -e examples >/dev/null
}

# lag FILE: the seconds from the first sound to the first picture.
lag() {
    ffprobe -v error -show_entries stream=codec_type,start_time -of csv=p=0 "$1" |
        awk -F, '{ start[$1] = $2 } END { printf "%.2f\n", start["video"] - start["audio"] }'
}

# The sound is made of silent MPEG audio frames, for which this FFmpeg needs no encoder.
twin_the_sound_stays_in_step() {
    local delays picture sound want
    needs encoder libx264
    ffmpeg -hide_banner -demuxers | grep -w mp3 >/dev/null || skip 'this FFmpeg cannot read MPEG audio'
    for _ in {1..50}; do printf '\377\373\224\304' && head -c 380 /dev/zero; done >silence.mp3
    ff -lavfi testsrc2=s=64x48:d=1 -c:v libx264 picture.mp4
    grep -A 1 '^ffmpeg -copyts' "$PROJECT/doc/filters.texi" | sed s/input.mp4/input.ts/g | adapt >example
    for delays in '0.4 0 0.40' '0 0.28 -0.28'; do
        read -r picture sound want <<<"$delays"
        ff -itsoffset "$picture" -i picture.mp4 -itsoffset "$sound" -i silence.mp3 -c copy -output_ts_offset 1000 input.ts
        bash -e example
        same "$(lag input.ts) $(lag blurred.mp4)" "$want $want"
        same "$(ffprobe -v error -select_streams v -show_entries stream=nb_frames -of csv=p=0 blurred.mp4)" 25
    done
    refused 'copyts keeps the timestamps' ff -lavfi decode=input.ts:copyts=1:rate=5 -f null -
}

test_the_reference_in_markdown_is_current() {
    command -v python3 >/dev/null || skip 'no Python'
    "$PROJECT/build-aux/texi-to-markdown.py" <"$PROJECT/doc/filters.texi" | diff - "$PROJECT/doc/filters.md"
}
