# shellcheck shell=bash disable=SC2154
# SPDX-License-Identifier: LGPL-2.1-or-later
# Real data, from the folder SAMPLES. The expected figures are OpenCV's or SciPy's.

# track GRAPH [VIDEO]: writes rows.csv, and prints the count, median and worst of the distances to tracktor.
track() {
    local name=${2:-mouse}_video
    sample "tracktor/$name.mp4"
    sample "tracktor/${name}_tracked.csv"
    decode "$name.mp4" "$1:stats_file=rows.csv" -f null -
    if [ -n "$twin" ]; then
        twin='' decode "$name.mp4" "$1:stats_file=software.csv" -f null -
        cmp rows.csv software.csv
    fi
    awk -F, 'NR == FNR { x[$2 - 1] = $3; y[$2 - 1] = $4; next }
        FNR > 1 && $4 != "" && $1 in x { printf "%.4f\n", sqrt(($4 - x[$1]) ^ 2 + ($5 - y[$1]) ^ 2) }' "${name}_tracked.csv" rows.csv |
        sort -n | awk '{ d[NR] = $1 } END { printf "%d %.2f %.2f\n", NR, d[int((NR + 1) / 2)], d[NR] }'
}

twin_a_mouse_in_its_arena() {
    takes_long
    local median worst
    track gaussian=1.5,dilate=3,centroid=threshold=60:invert=1:roi_x=101:roi_y=27:roi_w=416:roi_h=416:roi_shape=ellipse >distances
    read -r _ median worst <distances
    echo "# median $median px, worst $worst px"
    same "$(cut -d, -f3 rows.csv | grep -c 1)" 10000
    awk "BEGIN { exit !($median <= 1.2 && $worst <= 8) }"
}

twin_a_mouse_with_no_region() {
    takes_long
    track morphology=mode=blackhat:size=41,blobs=threshold=60:min_area=150:max_area=1500 >distances
    same "$(tail -n +2 rows.csv | cut -d, -f3 | xargs | census) $(cut -d' ' -f2 distances)" '9938x0 0.50'
}

twin_a_red_tractor() {
    local count median
    track binarize=190:component=r,blobs=max_blobs=1 tractor >distances
    read -r count median _ <distances
    echo "# median $median px in $count frames"
    awk "BEGIN { exit !($count == 68 && $median <= 1) }"
}

twin_a_laser_spot() {
    sample laserbeamsize/t-hene.pgm
    same "$(run_file t-hene.pgm gray centroid=threshold=10:weight=intensity:stats_file=- -f null - | columns x y area mass)" '651.1656 491.2561 184040 12051301'
}

twin_coins() {
    local graph=morphology=mode=tophat:size=81,centroid=otsu:stats_file=level.csv,binarize=threshold=otsu,morphology=mode=close,blobs=min_area=300
    sample skimage/coins.png
    run_file coins.png gray $graph:stats_file=rows.csv -f null -
    same "$(columns threshold <level.csv) $(awk -F, 'NR > 1 { sum += $6 } END { print NR - 1, sum }' rows.csv)" '76 24 38019'
    twin='' run_file coins.png gray $graph:stats_file=software.csv -f null -
    cmp rows.csv software.csv
}

# Sums over all coins, and over all pixels. The intensities are scikit-image's.
twin_the_shapes_of_coins() {
    local coins=decode=coins.png,format=gray
    sample skimage/coins.png
    same "$(rows $coins 'split[a][b];[a][b]blobs=107:min_area=300:shape=1:intensity=1' perimeter hull_area min mean max |
        awk -v RS='|' '{ for (i = 1; i <= NF; i++) s[i] += $i } END { printf "%d %.1f %.1f %d %.1f %d", NR, s[1], s[2], s[3], s[4], s[5] }')" \
        '24 4603.8 50472.0 2595 3908.7 5578'
    same "$(gray16 $coins blobs=107:output=labels | tr ' ' '\n' | awk '{ sum += $1 } END { print sum }')" 2696245
    same "$(gray16 $coins distance=107:scale=100 | tr ' ' '\n' | awk '{ sum += $1 } END { print sum }')" 25062084
}

# like_opencv GRAPH PICTURE
like_opencv() {
    sample "image-js/$2"
    run_file test.png rgb0 "$1" -pix_fmt rgb24 -f rawvideo - | numbers u1 | tr ' ' '\n' >got
    ff -i "$2" -pix_fmt rgb24 -f rawvideo - | numbers u1 | tr ' ' '\n' | paste got - |
        awk '($1 - $2) ^ 2 > 1 { exit 1 } END { exit NR != 240 }'
}

twin_pictures_from_opencv() {
    sample image-js/test.png
    like_opencv gaussian=sigma=1:size=3:border=reflect testGaussianBlur.png
    like_opencv 'separable=row=0.1 0.2 0.3:column=0.4 0.5 0.6 -0.3 -0.4:border=reflect' testConvolution.png
}

# The switches and misses of rows.csv against FastTrack's rows, by the rules of CLEAR MOT: a pair
# lasts while it is within 10 px, and the others pair off by distance.
clear_mot() {
    awk -F, '
        function squared(i, j) { return (ref_x[f, i] - x[f, j]) ^ 2 + (ref_y[f, i] - y[f, j]) ^ 2 }
        function pair(i, j) { switches += i in last && last[i] != j; last[i] = j; paired[i]; taken[j]; misses-- }
        function free(i, j) { return (f, i) in ref_x && (f, j) in x && !(i in paired) && !(j in taken) && squared(i, j) <= 100 }
        FNR == 1 { next }
        NR == FNR { ref_x[$1 + 0, $2 + 0] = $3; ref_y[$1 + 0, $2 + 0] = $4; refs[$2 + 0]; misses++; next }
        { x[$1, $3] = $4; y[$1, $3] = $5; ids[$3]; end = $1 }
        END {
            for (f = 0; f <= end; f++) {
                split("", paired); split("", taken)
                for (i in refs) if (i in last && free(i, last[i])) pair(i, last[i])
                do {
                    least = 101
                    for (i in refs) for (j in ids) if (free(i, j) && squared(i, j) < least) { least = squared(i, j); a = i; b = j }
                    if (least <= 100) pair(a, b)
                } while (least <= 100)
            }
            print switches, misses
        }' "$1" rows.csv
}

twin_a_shoal() {
    local graph=background=file=fish.mp4:sign=darker,blobs=50:min_area=50:count=14 switches misses
    sample fasttrack/fish.mp4
    sample fasttrack/fish_tracked.csv
    decode fish.mp4 $graph:stats_file=rows.csv -f null -
    twin='' decode fish.mp4 $graph:stats_file=software.csv -f null -
    cmp rows.csv software.csv
    read -r switches misses < <(clear_mot fish_tracked.csv)
    echo "# $switches switches, $misses misses"
    same "$(columns id <rows.csv | tr '|' '\n' | sort -nu | xargs)" "$(echo {0..13})"
    ((switches <= 6 && misses <= 15))
}
