# shellcheck shell=bash disable=SC2154
# SPDX-License-Identifier: LGPL-2.1-or-later
# spots: generated ones at known places, and real ones against trackpy.

# spot X Y HEIGHT: an expression for paint, of a Gaussian with a sigma of 2.
spot() {
    echo "$3*exp(-((X-($1))^2+(Y-($2))^2)/8)"
}

# is_precise FORMAT BASE HEIGHT [OPTIONS]: 100 spots, at each pair of tenths of a pixel.
is_precise() {
    local lattice
    lattice=$(spot '15+32.1*floor(X/32)' '15+32.1*floor(Y/32)' "$3")
    rows "$(paint 320x320 "$1" "round($2+$lattice)")" "spots=11${4-}" x y | awk -v RS='|' '
        { error = sqrt(($1 - 15 - 32.1 * int($1 / 32)) ^ 2 + ($2 - 15 - 32.1 * int($2 / 32)) ^ 2); if (error > worst) worst = error }
        END { print "# worst error", worst, "px"; exit NR != 100 || worst >= 0.05 }'
}

twin_places_between_pixels() {
    is_precise gray 20 200
    is_precise gray 230 -200 :invert=1
    is_precise gray16le 1000 300
    is_precise gray16le 1000 60000
}

twin_uneven_light_is_no_spot() {
    same "$(rows "$(paint 96x64 gray "round(40+X/2+$(spot 48 32 60))")" spots=threshold=2 x y | rounded)" '48 32'
}

# noisy FORMAT FLOOR HEIGHT SIGMA [IS_LIT]: 12 spots, in noise that is nearly Gaussian.
noisy() {
    local noise
    noise="(0$(printf '+random(0)%.0s' {1..12})-6)"
    paint 192x144 "$1" "(${5:-1})*($2+$(spot '24+48*floor(X/48)' '24+48*floor(Y/48)' "$3")+$4*$noise)"
}

twin_the_default_threshold_follows_the_noise() {
    local source
    for source in "$(noisy gray 40 100 4)" "$(noisy gray16le 500 2000 60)" "$(noisy gray16le 500 12 2)" "$(noisy grayf32 -0.1 0.02 0.001)"; do
        same "$(rows "$source" spots=9 x | tr '|' '\n' | awk '{ print int($1 / 48) }' | xargs | census)" '3x0 3x1 3x2 3x3'
    done
    test "$(rows "$(noisy gray 40 100 4)" spots=9:threshold=1 id | tr '|' '\n' | wc -l)" -gt 50
    # A black surround hides no noise. Its edge is bright, and is left out here.
    same "$(rows "$(noisy gray 40 100 8 'lt(X,60)')" spots=9 x | tr '|' '\n' | awk '$1 < 50' | wc -l)" 3
}

twin_the_default_threshold_follows_smoothed_noise() {
    local sigma quality
    for sigma in 0.6 1 2; do
        same "$(rows "$(noisy gray 40 150 10)" "gaussian=$sigma,spots=9" id | tr '|' ' ' | wc -w)" 12
    done
    for quality in 4 8; do
        ff -lavfi "$(noisy gray 40 100 4),scale,format=yuvj420p" -c:v mjpeg -q $quality in.avi
        same "$(run_file in.avi gray spots=9:stats_file=- -f null - | tail -n +2 | wc -l)" 12
    done
}

# lattice SPACING HEIGHT: 100 spots, in noise.
lattice() {
    paint "$((10 * $1))x$((10 * $1))" gray "120+$(spot "$1*(floor(X/$1)+0.5)" "$1*(floor(Y/$1)+0.5)" "($2)")+4*(random(0)+random(0))"
}

twin_a_crowd_is_not_taken_for_noise() {
    same "$(rows "$(lattice 12 '30+7*mod(floor(X/12)+floor(Y/12),10)')" spots=9 id | tr '|' ' ' | wc -w)" 100
    # Every other column is of dark spots, twice as strong.
    same "$(rows "$(lattice 24 '50-150*mod(floor(X/24),2)')" spots=9:min_mass=250 x | tr '|' '\n' | awk '$1 % 48 > 10 && $1 % 48 < 14' | wc -l)" 50
}

three_spots() {
    paint 96x64 gray "20+$(spot 3 12 200)+$(spot 40 30 50)+$(spot 70 50 120)"
}

twin_which_spots_are_kept() {
    same "$(rows "$(three_spots)" spots=11 y | rounded)" '12|30|50'
    same "$(rows "$(three_spots)" spots=edge=drop y | rounded)" '30|50'
    same "$(rows "$(three_spots)" spots=max_spots=2 y | rounded)" '12|50'
    same "$(rows "$(three_spots)" spots=threshold=45 y | rounded)" '12|50'
    same "$(rows "$(three_spots)" spots=min_mass=800 y | rounded)" '12|50'
    same "$(rows "$(three_spots)" spots=separation=38 y | rounded)" '12|50'
}

twin_regions() {
    same "$(rows "$(three_spots)" spots=roi_x=20:roi_h=40 x y | rounded)" '40 30'
    same "$(rows "$(three_spots)" spots=grid=3x1 region)" '1|2|3'
}

twin_tracks_marks_and_follow() {
    local source
    source=$(frames=3 paint 96x64 gray "20+$(spot 20+2*N 30-3*N 200)+$(spot 70 27 100)")
    same "$(rows "$source" spots=track=1:max_distance=5 id x | rounded)" '0 70|1 20|1 22|0 70|1 24|0 70'
    same "$(rows "$source" spots=track=1,follow=w=21:h=21:id=1,centroid=150 x y)" '10.0000 10.0000|10.0000 10.0000|10.0000 10.0000'
    same "$(rows "$source" spots=max_spots=1,drawmarks=cross:color=white,centroid=254 x y | rounded)" '20 30|22 27|24 24'
}

twin_bad_options() {
    refused 'diameter: 10 is not odd' rows "$(three_spots)" spots=10 x
    refused 'sigma: 3 blurs away' rows "$(three_spots)" spots=5:sigma=3 x
    refused 'threshold: 300 is not a level' rows "$(three_spots)" spots=threshold=300 x
}

# Our masses are on another scale. A spot is of like mass if it is at least as heavy as trackpy's
# lightest, by the median ratio of the pairs. trackpy's threshold was 1.
twin_particles_in_water() {
    local near median ratio lightest rows alike
    sample trackpy/bulk_water.mp4
    sample trackpy/bulk_water_tracked.csv
    ff -lavfi "decode$twin=bulk_water.mp4,trim=end_frame=20,spots$twin=11:invert=1:threshold=1:stats_file=rows.csv" -f null -
    awk -F, 'FNR == 1 { next }
        NR == FNR { n = ++count[$1]; x[$1, n] = $4; y[$1, n] = $5; mass[$1, n] = $7; next }
        {
            least = 1e9
            for (n = count[$1]; n > 0; n--)
                if ((d = (x[$1, n] - $3) ^ 2 + (y[$1, n] - $4) ^ 2) < least) { least = d; ratio = mass[$1, n] / $5 }
            printf "%.4f %.4f %s\n", sqrt(least), ratio, $5
        }' rows.csv bulk_water_tracked.csv >pairs
    rows=$(wc -l <pairs) near=$(awk '$1 <= 0.5' pairs | wc -l)
    median=$(cut -d' ' -f1 pairs | sort -n | sed -n $((rows / 2))p)
    ratio=$(awk '$1 <= 0.5 { print $2 }' pairs | sort -n | sed -n $((near / 2))p)
    lightest=$(cut -d' ' -f3 pairs | sort -n | sed -n 1p)
    alike=$(awk -F, "NR > 1 && \$7 >= $ratio * $lightest" rows.csv | wc -l)
    echo "# $near of $rows within 0.5 px, median $median px; $alike spots of like mass, and $(($(wc -l <rows.csv) - 1)) in all"
    awk "BEGIN { exit !($near >= 0.88 * $rows && $median <= 0.1 && $alike <= 1.2 * $rows) }"
    # The default threshold leaves out the faintest, but none of those that weigh five times as much.
    ff -lavfi "decode$twin=bulk_water.mp4,trim=end_frame=20,spots$twin=11:invert=1:stats_file=default.csv" -f null -
    same "$(awk -F, "NR > 1 && \$7 >= 5 * $ratio * $lightest" default.csv | wc -l)" "$(awk -F, "NR > 1 && \$7 >= 5 * $ratio * $lightest" rows.csv | wc -l)"
}
