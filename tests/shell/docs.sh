# shellcheck shell=bash disable=SC2154
# SPDX-License-Identifier: LGPL-2.1-or-later
# The command lines of the manual, run as they are printed.

# Without a GPU, as the manual says to. NVENC is replaced even with one, as not every GPU has it.
adapt() {
    sed 's/h264_nvenc/libx264/; s/ffmpeg /ffmpeg -nostdin -y -v error /' | if [ -n "$twin" ]; then
        sed -E '/download/! s/((drawmarks|follow)_cuda[^",;]*)"/\1,download_cuda"/'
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

twin_many_particles() {
    needs encoder libx264
    ff -lavfi "$(frames=10 paint 320x240 yuv420p '30+X/4+120*lt(hypot(mod(X-N,32)-12,mod(Y,30)-15),3.5)' 128 128)" -c:v libx264 particles.mp4
    recipe 'Many particles'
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
    recipe 'Many particles'
    same "$(columns x <particles.csv | tr '|' '\n' | xargs printf '%.0f\n' | sort -n | xargs)" '100 300 500'
}

twin_noise_does_not_widen_a_beam() {
    ff -lavfi "$(paint 640x480 gray16 "100+8*$(gauss)+3000*exp(-((X-300)^2+(Y-200)^2)/800)")" spot-%04d.png
    recipe 'A laser spot in 16 bits'
    grep -oE '"m(aj|in)or":[0-9.]+' spot.jsonl | awk -F: '{ print "# D4 sigma", 4 * $2 } 4 * $2 < 76 || 4 * $2 > 84 { exit 1 } END { if (NR != 2) exit 1 }'
}

twin_motion() {
    arena
    recipe 'Motion against a background'
    near motion.csv
}

twin_a_crop_that_follows() {
    arena
    recipe 'A crop that follows its subject'
    same "$(ffprobe -v error -show_entries stream=width,height -of csv=p=0 subject.mp4)" 160,120
    ff -i subject.mp4 -vf centroid=100:invert=1:stats_file=- -f null - |
        awk -F, 'NR > 1 && ($4 - 80) ^ 2 + ($5 - 60) ^ 2 > 30 ^ 2 { exit 1 } END { exit NR != 151 }'
}

twin_gnu_parallel() {
    command -v parallel >/dev/null || skip 'no GNU parallel'
    export PARALLEL_HOME=$PWD
    arena
    arena 'second arena.mp4'
    recipe 'Many files, GPUs or machines'
    twin='' decode arena.mp4 gaussian=1.5,centroid=100:invert=1:stats_file=once -f null -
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
