# shellcheck shell=bash disable=SC2154
# SPDX-License-Identifier: LGPL-2.1-or-later
# Float pictures are measured in their own units. Each answer is worked out by hand.

# floats VALUE...: a source of one row.
floats() {
    perl -e 'print pack "f<*", @ARGV' -- "$@" >"row$#.raw"
    echo "decode=row$#.raw:f=rawvideo:rate=25:format_opts='video_size=$#x1\\:pixel_format=grayf32le',format=grayf32le"
}

twin_a_threshold_is_exact_however_wide_the_range() {
    local source
    source=$(floats -1e9 0.25 0.25000003 0.5 1e9)
    same "$(rows "$source" centroid=0.25 area x mass threshold)" '3 3.0000 3 0.25'
    same "$(rows "$source" centroid=0.25:invert=1 area x)" '2 0.5000'
    same "$(rows "$source" centroid=-2e9 area) $(rows "$source" centroid=1e9 area)" '5 0'
    same "$(samples "$source" binarize=0.25 f4)" '0 0 1 1 1'
    same "$(samples "$source" binarize=0.25:upper=0.3 f4)" '0 0 1 0 0'
}

twin_weights() {
    local source
    source=$(floats -300 1000 3000 -20 500)
    same "$(rows "$source" blobs=100:weight=intensity x mass)" '1.7500 4000|4.0000 500'
    same "$(rows "$source" blobs=100:weight=excess mass)" '3800|400'
    same "$(rows "$source" centroid=-1000:weight=excess mass)" 9180
    same "$(rows "$source" blobs=0:invert=1:weight=intensity mass)" '3300|3020'
    same "$(rows "$source" centroid=100:weight=intensity:grid=2x1 mass)" '1000|3500'
    refused 'negative values would pass.*weight=excess' rows "$source" centroid=-100:weight=intensity mass
    refused 'projections.*weight=binary' rows "$source" centroid=0:weight=excess:projections=1 mass
}

twin_tiny_values_keep_their_digits() {
    same "$(rows "$(floats 0 3e-12 1e-12 0)" centroid=5e-13:weight=intensity x mass threshold |
        awk '{ printf "%.3f %.3e %s", $1, $2, $3 }')" '1.250 4.000e-12 5e-13'
}

twin_what_is_missing_never_passes() {
    local source
    source=$(floats nan nan nan inf -inf 10 10 11 50 51)
    same "$(rows "$source" centroid=otsu x threshold)" '8.5000 11'
    same "$(rows "$source" centroid=otsu:invert=1 x area)" '6.0000 3'
    same "$(rows "$source" centroid=noise x threshold | rounded)" '8 20'
    same "$(rows "$source" centroid=1e30:invert=1 x area)" '7.0000 5'
    same "$(rows "$(floats nan nan)" centroid=otsu found)" 0
    refused 'NaN or infinity.*band-pass' rows "$source" spots=3 x
    refused 'NaN or infinity.*window' samples "$source" binarize=window=3
}

twin_the_default_threshold_is_for_values_up_to_1() {
    same "$(rows "$(floats 0 0.5 0.6)" centroid=invert=0 x threshold)" '2.0000 0.5'
    refused 'run from 0 to 900. Give a number' rows "$(floats 0 3 900)" centroid=invert=0 x
}

twin_a_window() {
    same "$(samples "$(floats 0.01 0.01 0.04 0.01 0.025 0.01)" binarize=window=3:offset=0.015 f4)" '0 0 1 0 0 0'
}

twin_masks_and_labels() {
    local source
    source=$(floats -5 7 -5 9 9)
    same "$(samples "$source" blobs=0:min_area=2:output=mask f4)" '0 0 0 1 1'
    same "$(gray16 "$source" blobs=0:output=labels)" '0 1 0 2 2'
}

twin_the_intensity_of_a_float_input() {
    local first second
    second=$(floats 9 -1.5 2.25 9 nan 4)
    first=$(drawing gray '.##.##')
    same "$(ff -lavfi "$first${twin:+,upload_cuda}[a];$second${twin:+,upload_cuda}[b];[a][b]blobs$twin=intensity=1:stats_file=-" -f null - |
        columns mass min mean max)" '2 -1.5 0.375 2.25|2   '
}

# The same particles in levels, and in units of a 64th of a level from -3.
twin_spots_are_those_of_the_levels() {
    local light='floor(50+9000*exp(-(pow(X-12.3,2)+pow(Y-9.6,2))/8)+900*exp(-(pow(X-32,2)+pow(Y-11,2))/8))' want
    want=$(rows "$(paint 48x24 gray16 "$light")" spots=9:threshold=640 x y mass | awk '{ printf "%.2f %.2f %.0f", $1, $2, $3 / 640 }')
    same "$(rows "$(paint 48x24 grayf32 "$light/64-3")" spots=9:threshold=10 x y mass | awk '{ printf "%.2f %.2f %.0f", $1, $2, $3 / 10 }')" "$want"
    same "$(rows "$(paint 48x24 grayf32 "$light/64-3")" spots=9:threshold=1:min_mass=500 x | rounded)" 12
}

twin_records_keep_the_mass() {
    same "$(run "$(floats 0 0.25 0.5 0)" centroid=0:weight=intensity,follow=w=2:h=1,metadata=print:key=lavfi.centroid.mass:file=- -f null - |
        sed -n 's/.*mass=//p')" 0.75
}

twin_convert() {
    local source
    source=$(floats -1 0.004 0.006 1.5)
    same "$(gray16 "$source" convert=gray16:scale=100:offset=100)" '0 100 101 250'
    same "$(gray16 "$source" convert=gray16:scale=1e5:clip=1)" '0 400 600 65535'
    same "$(gray16 "$(floats nan inf -inf)" convert=gray16:clip=1)" '0 65535 0'
    same "$(gray16 "$source" convert=gray:scale=-100:offset=150,convert=gray16)" "$((250 * 257)) $((150 * 257)) $((149 * 257)) 0"
    refused 'levels from -1 to 2, which do not fit in 0 to 65535' gray16 "$source" convert=gray16
    refused 'do not fit in 0 to 255' gray16 "$source" convert=gray:scale=200:offset=200
    refused 'NaN or infinity' gray16 "$(floats 1 nan)" convert=gray16
    refused 'name a format of integers' gray16 "$source" convert
}

twin_no_scaler_clips_them_in_silence() {
    local source before
    source=$(floats 0 900 900 0)
    for before in scale=8:2 unsharp=3:3:0; do
        refused 'cuts off values below 0 and above 1' ff -lavfi "$source,$before,${twin:+upload_cuda,}centroid$twin=500" -f null -
    done
    same "$(rows "$(floats 0 0.5 0.5 0),format=gray16le" centroid=30000 x)" 1.5000
}
