# shellcheck shell=bash disable=SC2154
# SPDX-License-Identifier: LGPL-2.1-or-later
# lavfi-vision-track on real footage, against the references that come with it.

# shellcheck source=tests/shell/tracking
. "$PROJECT/tests/shell/tracking"

# found VIDEO STATUS: reads a reference's rows of frame, x and y. In 90% of them an object is to be within 20 px.
found() {
    cat >reference
    rm -rf out
    ends_with "$2" --video none "$1" out
    awk -F, 'NR == FNR { if (FNR > 1) { n = ++count[$1]; x[$1, n] = $4; y[$1, n] = $5 } next }
        { for (n = count[$1 + 0]; n > 0; n--) if ((x[$1 + 0, n] - $2) ^ 2 + (y[$1 + 0, n] - $3) ^ 2 <= 400) { near++; break } }
        END { printf "# %.1f%% of %d rows\n", 100 * near / FNR, FNR; exit near < 0.9 * FNR }' out/track.csv reference
}

# tracktor NAME ROWS STATUS
tracktor() {
    sample "tracktor/$1_video.mp4"
    sample "tracktor/$1_video_tracked.csv"
    ff -i "$1_video.mp4" -an -c copy -frames "$2" part.mp4
    awk -F, -v rows="$2" 'NR > 1 && $2 <= rows { print $2 - 1 "," $3 "," $4 }' "$1_video_tracked.csv" | found part.mp4 "$3"
}

test_a_mouse() {
    tracktor mouse 1000 0
    same "$(columns id <out/summary.csv)" 0
}

# It is filmed from a drone, has a trailer and a caption, and is found in parts.
test_a_tractor() {
    tracktor tractor 70 3
}

test_a_shoal() {
    sample fasttrack/fish.mp4
    sample fasttrack/fish_tracked.csv
    tail -n +2 fish_tracked.csv | cut -d, -f1,3,4 | found fish.mp4 0
    same "$(columns id <out/summary.csv | tr '|' ' ')" "$(echo {0..13})"
}

test_particles_in_water() {
    sample trackpy/bulk_water.mp4
    sample trackpy/bulk_water_tracked.csv
    tail -n +2 bulk_water_tracked.csv | cut -d, -f1,3,4 | found bulk_water.mp4 0
    grep -E '^ffmpeg .*full,spots(_cuda)?=' log
}

# agrees FOLDER/NAME: in 95% of the reference's rows, the nearest object is within the radius and has the
# id that it first had. Where the reference has heads, 90% of those objects point towards them.
agrees() {
    sample "$1.mp4"
    sample "$1_reference.csv"
    ends_with 0 --video none "${1#*/}.mp4" out
    awk -F, 'FNR == 1 { next }
        NR == FNR { n = ++count[$1]; id[$1, n] = $3; x[$1, n] = $4; y[$1, n] = $5; heading[$1, n] = $NF; ids[$3]; next }
        {
            least = $5 ^ 2; best = 0; rows++
            for (n = count[$1]; n > 0; n--)
                if ((d = (x[$1, n] - $3) ^ 2 + (y[$1, n] - $4) ^ 2) <= least) { least = d; best = n }
            if (best && !($2 in partner)) partner[$2] = id[$1, best]
            right += best && partner[$2] == id[$1, best]
            turn = heading[$1, best] * atan2(1, 1) / 45
            forwards += NF < 9 || (heading[$1, best] != "" && cos(turn) * ($6 - $8) + sin(turn) * ($7 - $9) > 0)
        }
        END {
            printf "# %.1f%% of %d rows; headings %.1f%%\n", 100 * right / rows, rows, 100 * forwards / rows
            exit right < 0.95 * rows || forwards < 0.9 * rows || length(ids) != length(partner)
        }' out/track.csv "${1#*/}_reference.csv"
}

test_flies() {
    agrees sleap/fly_clip
    rm -r out && agrees sleap/fly_centered_pair
    rm -r out && agrees dreem/single_fly
}

test_small_fish_in_a_large_tank() {
    agrees dreem/ten_zfish
}

test_a_plate_of_flies() {
    agrees margo/plate48
}

test_the_head_of_a_mouse() {
    agrees deeplabcut/m4s1
}

test_a_thrown_ball() {
    sample osp-tracker/balltoss.mp4
    sample osp-tracker/balltoss_reference.csv
    tail -n +2 balltoss_reference.csv | cut -d, -f1,3,4 | found balltoss.mp4 3
    same "$(columns id <out/summary.csv)" 0
}

test_a_worm_among_debris() {
    sample tierpsy/worms.avi
    ends_with 0 worms.avi out
    same "$(columns id frames <out/summary.csv)" '0 563'
}

test_an_empty_box() {
    needs decoder wmv3
    sample eztrack/empty_box.wmv
    ends_with 2 empty_box.wmv out
}
