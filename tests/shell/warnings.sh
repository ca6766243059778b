# shellcheck shell=bash disable=SC2154
# SPDX-License-Identifier: LGPL-2.1-or-later
# Runs that succeed, but are unlikely to have done what was meant.

# said LEVEL GRAPH: of five frames, in four of which there is a square of 25 pixels.
said() {
    run "$(frames=5 paint 64x48 gray '200*between(X,10,14)*between(Y,20,24)*gt(N,0)')" "$2" -v "$1" -nostats -f null - 2>&1
}

twin_settings_that_find_nothing_or_everything() {
    said info centroid | grep 'in 80% of 5 frames, with a median area of 25\.'
    nothing "$(said warning centroid,blobs)"
    said warning blobs=250 | grep 'Nothing was found'
    said warning centroid=invert=1 | grep 'covers 9[89]% of the picture'
}

# ffmpeg -i scales the levels of a PGM up to 16 bits, unless a pixel format has its depth.
test_a_pgm_of_twelve_bits() {
    {
        printf 'P2 5 5 4095\n'
        printf '100 %s %s %s 100\n' 100 100 100 1000 1000 1000 1000 1000 1000 1000 1000 1000 100 100 100
    } >in.pgm
    sed s/4095/2047/ in.pgm >odd.pgm
    ff -v warning -i odd.pgm -vf centroid=500 -f null - 2>&1 | grep 'covers 100%.*scaled up'
    same "$(ff -i in.pgm -vf centroid=500:weight=intensity:stats_file=- -f null - | columns area mass)" '9 9000'
    same "$(ff -i in.pgm -vf convert=gray12,centroid=500:weight=intensity:stats_file=- -f null - | columns area mass)" '9 9000'
}

twin_slips() {
    local graph pattern
    while read -r graph pattern; do
        said warning "$graph" | grep "$pattern" || fail "$graph"
    done <<'END'
blobs=max_distance=8 max_distance has no effect without track=1
binarize=snr=3 snr has no effect without threshold=noise
centroid=otsu:snr=3 snr has no effect
centroid=grid=2x2:projections=1 projections has no effect with grid
background=model=max model has no effect without file
binarize=offset=3 offset has no effect without window
centroid=summary_file=sums.json will hold CSV
drawmarks No frame had a record
follow No frame had a record
split,copymarks No frame had a record
END
    nothing "$(said warning 'morphology=open:size=3,split[a][b];[b]blobs=track=1:max_distance=8[m];[a][m]copymarks,drawmarks,follow')"
}
