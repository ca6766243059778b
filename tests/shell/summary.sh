# shellcheck shell=bash disable=SC2154
# SPDX-License-Identifier: LGPL-2.1-or-later
# The summary file.

# 11 frames at 10 a second, in steps of (3, 4).
walker() {
    echo "$(frames=11 paint 64x48 gray "$(dot 2+3*N 1+4*N "${1:-255}")"),settb=1/10,setpts=N,format=gray"
}

# summary SOURCE GRAPH [COLUMN...]: its rows, separated by bars.
summary() {
    run "$1" "$2:summary_file=-" -f null - | if (($# > 2)); then columns "${@:3}"; else tail -n +2 | paste -sd'|'; fi
}

# path X [IS_SEEN]: a dot in one row, for $frames frames at 10 a second.
path() {
    echo "$(paint 64x3 gray "$(dot "$1" 1 "255*(${2:-1})")"),settb=1/10,setpts=N,format=gray"
}

twin_distance_and_speed() {
    run "$(walker)" centroid=summary_file=summary.csv:scale=0.5 -f null -
    same "$(cat summary.csv)" 'id,region,first_time,last_time,frames,seconds,distance,mean_speed,unseen_seconds,still_seconds,entries
0,0,0.000000,1.000000,11,1.000000,25.0000,25.0000,0.000000,0.000000,1'
    same "$(summary "$(walker)" blobs=scale=0.5)" "$(tail -n 1 summary.csv)"
    same "$(summary "$(walker)" blobs=scale=0.000001 distance)" 0.000050000
    same "$(summary "$(walker)" blobs=scale=1e-9 distance)" 0.000000050000
}

# A second pixel comes and goes, so the centre shakes by half a pixel.
twin_jitter_is_no_distance() {
    local source
    source="$(frames=21 paint 8x3 gray "$(dot 3 1 255)+$(dot 4 1 '255*mod(N,2)')"),settb=1/10,setpts=N,format=gray"
    same "$(summary "$source" centroid=127 distance still_seconds)" '0.0000 2.000000'
    same "$(summary "$source" centroid=min_step=0 distance still_seconds)" '10.0000 0.000000'
}

twin_slow_motion_adds_up() {
    same "$(summary "$(frames=21 path N)" blobs=min_step=2.5 distance still_seconds)" '18.0000 0.000000'
}

# It rests for 0.9 s, walks, and rests for 1.5 s.
twin_only_a_long_rest_is_still() {
    same "$(summary "$(frames=28 path 'clip(N-9,0,3)')" centroid=127 distance still_seconds)" '3.0000 1.500000'
}

twin_pixels_that_are_not_square() {
    same "$(summary "$(walker)" setsar=5/2,centroid=127 distance)" 85.0000
}

# The cells are 16 wide, so the dot is in the first at x = 2 to 14, and in the third at x = 32.
twin_time_in_zones() {
    same "$(summary "$(walker)" blobs=grid=4x1 id region first_time last_time frames seconds distance mean_speed entries)" \
        '0 1 0.000000 0.400000 5 0.500000 25.0000 50.0000 1|0 2 0.500000 0.900000 5 0.500000 25.0000 50.0000 1|0 3 1.000000 1.000000 1 0.000000 0.0000  0'
    same "$(summary "$(walker)" centroid=grid=4x1 | cut -d'|' -f2)" 2,2,0.500000,0.900000,5,0.400000,20.0000,50.0000,0.600000,0.000000,1
}

# It visits the right half for 0.2 s, for 0.1 s and for 0.4 s.
twin_entries() {
    local source filter
    source=$(frames=20 path '30+4*(between(N,3,4)+eq(N,8)+between(N,12,15))')
    for filter in blobs centroid; do
        same "$(summary "$source" $filter=grid=2x1 region entries)" '1 4|2 2'
        same "$(summary "$source" $filter=grid=2x1:min_stay=0 region entries)" '1 4|2 3'
        same "$(summary "$source" $filter=grid=2x1:min_stay=0.35 region entries)" '1 0|2 1'
    done
    # Time in the other zone is not spent in this one.
    same "$(summary "$source" centroid=grid=2x1 seconds | cut -d'|' -f2)" 0.400000
}

twin_a_gap_is_one_step() {
    local source filter
    source=$(walker '255*not(between(N,4,5))')
    for filter in blobs=max_gap=2 centroid=127 blobs=count=1:max_gap=1; do
        same "$(summary "$source" $filter)" 0,0,0.000000,1.000000,9,1.000000,50.0000,50.0000,0.200000,0.000000,1
    done
    same "$(summary "$source" centroid=grid=1x1 seconds distance mean_speed unseen_seconds)" '0.700000 50.0000 50.0000 0.200000'
}

twin_only_a_known_object_is_unseen_before_and_after() {
    local source
    source=$(walker '255*between(N,3,8)')
    same "$(summary "$source" blobs=127 seconds unseen_seconds)" '0.500000 0.000000'
    same "$(summary "$source" blobs=count=1 seconds unseen_seconds)" '0.500000 0.500000'
    same "$(summary "$source" centroid=127 seconds unseen_seconds)" '0.500000 0.500000'
}

twin_an_empty_well_has_a_row() {
    local source
    source=$(frames=11 path 40 'gt(N,1)')
    same "$(summary "$source" centroid=grid=2x1 | cut -d'|' -f1)" 1,1,,,0,0.000000,0.0000,,1.000000,0.000000,0
    same "$(summary "$source" blobs=grid=2x1:arenas=1:count=1 id region frames unseen_seconds)" '0 1 0 1.000000|1 2 9 0.200000'
    same "$(summary "$source" blobs=grid=2x1:arenas=1 id region frames unseen_seconds)" '0 2 9 0.000000| 1 0 1.000000'
}

# Bins of 0.25 s cut steps of 0.1 s, and a gap from 0.3 s to 0.8 s.
twin_bins_share_what_reaches_across_them() {
    local source filter
    source=$(walker '255*not(between(N,4,7))')
    for filter in centroid blobs; do
        same "$(summary "$source" $filter=summary_bin=0.25 bin_start frames seconds distance unseen_seconds entries)" \
            "$(printf '%.6f %d %.6f %.4f %.6f %d|' 0 3 0.25 12.5 0 1 0.25 1 0.25 12.5 0.2 0 0.5 0 0.25 12.5 0.2 0 0.75 2 0.25 12.5 0 0 1 1 0 0 0 0 | sed 's/|$//')"
    done
    same "$(summary "$(frames=15 path 9)" centroid=summary_bin=0.5 still_seconds)" '0.500000|0.500000|0.400000'
    refused 'summary_bin needs a frame rate' summary "$source" setpts=NAN,centroid=summary_bin=1
    refused 'more than 16777216 ids or rows' summary "$source" centroid=summary_bin=1e-9
}

twin_without_timestamps() {
    same "$(summary "$(walker)" setpts=NAN,centroid=127)" 0,0,,,11,,50.0000,,,,
}

test_a_run_that_is_cut_short_or_empty() {
    run "$(walker)" centroid=summary_file=a.csv,trim=end_frame=3 -f null -
    same "$(columns mean_speed <a.csv)" 50.0000
    run "$(walker 0)" centroid=summary_file=a.csv -f null -
    same "$(columns frames unseen_seconds <a.csv)" '0 1.000000'
}

# The last two pictures are three times as large, and the dot goes on at its pace.
twin_lengths_keep_the_first_scale_in_a_rebuilt_graph() {
    local n zoom
    for n in 0 1 2 3 4; do
        zoom=$((n < 3 ? 1 : 3))
        ff -lavfi "$(paint $((30 * zoom))x$((9 * zoom)) gray "$(dot $((2 * n * zoom + zoom / 2)) $((zoom + zoom / 2)) 255)")" $n.png
    done
    ff -i %d.png -vf "${twin:+upload_cuda,}blobs$twin=summary_file=alone.csv:stats_file=rows.csv" -noautoscale -f null -
    same "$(columns id frames distance <alone.csv)" '0 5 8.0000'
    ff -i %d.png -vf "${twin:+upload_cuda,}blobs$twin=summary_file=again.csv" -noautoscale -f null -
    cmp alone.csv again.csv
}

# One animal leaves, and after the change of size another comes far away.
twin_ids_go_on_without_any_file() {
    local n
    for n in 0 1 2 3; do
        ff -lavfi "$(paint $((n < 2 ? 100 : 150))x9 gray "$(dot $((n < 2 ? 5 : 140)) 1 255)")" $n.png
    done
    ids() {
        ff -i %d.png -vf "${twin:+upload_cuda,}blobs$twin=track=1:attach_rows=1$1,metadata=print:key=lavfi.rows:file=-" -noautoscale -f null - |
            awk -F, '/^[0-9]/ { print $1 ":" $3 }' | xargs
    }
    same "$(ids '')" '0:0 1:0 2:1 3:1'
    same "$(ids :stats_mode=new)" '0:0 1:0 0:0 1:0'
}

test_it_harms_no_other_file() {
    ff -lavfi "$(walker)" -c:v ffv1 in.mkv
    cp in.mkv kept
    refused "summary_file: 'in.mkv' is an input" ff -i in.mkv -vf centroid=summary_file=in.mkv -f null -
    cmp in.mkv kept
    refused "summary_file: another filter is writing to 'a'" ff -i in.mkv -vf centroid=stats_file=a:summary_file=a -f null -
    refused "summary_file: cannot open 'no/a'" ff -i in.mkv -vf centroid=summary_file=no/a -f null -
    refused "summary_file: cannot write to '/dev/full'" ff -i in.mkv -vf centroid=summary_file=/dev/full -f null -
}

test_it_survives_a_killed_run() {
    local signal process
    for signal in HUP KILL; do
        ffmpeg -nostdin -v error -lavfi color=white:s=8x8:d=60,realtime,centroid=summary_file=$signal.csv -f null - &
        process=$!
        for _ in {1..300}; do
            [ ! -f $signal.csv ] || [ "$(wc -l <$signal.csv)" -lt 2 ] || break
            sleep 0.1
        done
        refused 'another filter is writing' ff -lavfi color=d=0.04,centroid=summary_file=$signal.csv -f null -
        kill -$signal $process
        wait $process && fail 'the run ended by itself'
        awk -F, 'NR == 2 && NF == 11 && $5 >= 1 && $6 == ($5 - 1) / 25 { found = 1 } END { exit !found }' $signal.csv
    done
}

test_it_keeps_the_links_and_the_permissions_of_its_file() {
    mkdir results
    install -m 640 /dev/null results/a.csv
    ln -s results/a.csv link.csv
    run "$(walker)" centroid=summary_file=link.csv -f null -
    same "$(columns frames <results/a.csv) $(stat -c %a results/a.csv) $(ls -A results)" '11 640 a.csv'
}

# There is room for the header, but not for the rows of 64 regions.
twin_a_full_disk_fails_the_run_however_it_ends() {
    local graph end source=color=white:s=32x32:d=2,format=gray
    local measure=centroid=grid=8x8:summary_file=a.csv
    refused "cannot write to '/dev/full'" run $source centroid=summary_file=/dev/full -frames:v 5 -f null -
    trap '' XFSZ
    ulimit -f 1
    for graph in $measure "split[a][b];[a]$measure,nullsink;[b]null" "split[a][b];[a][b]blobs=intensity=1,$measure"; do
        for end in -frames:v=99 -frames:v=9 -t=0.4; do
            refused 'summary_file: cannot write.*too large' run $source "$graph" "${end%=*}" "${end#*=}" -f null -
            same "$(wc -l <a.csv) $(find . -name '.summary*' | wc -l)" '1 0'
        done
    done
}

twin_a_branch_keeps_its_rows_when_the_output_ends() {
    run "$(walker)" 'split[a][b];[a]centroid=async_depth=4:summary_file=a.csv,nullsink;[b]null' -frames:v 6 -f null -
    test "$(columns frames <a.csv)" -ge 6
}

twin_frames_in_flight_get_no_rows_behind_a_trim() {
    same "$(summary "$(walker)" centroid=async_depth=4:summary_file=a.csv,trim=end_frame=3,blobs=127 | cut -d, -f5) $(columns frames <a.csv)" '3 4'
}
