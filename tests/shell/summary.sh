# shellcheck shell=bash disable=SC2154
# SPDX-License-Identifier: LGPL-2.1-or-later
# The summary file.

# 11 frames at 10 a second, in steps of (3, 4).
walker() {
    echo "$(frames=11 paint 64x48 gray "$(dot 2+3*N 1+4*N "${1:-255}")"),settb=1/10,setpts=N,format=gray"
}

# summary SOURCE GRAPH: its rows, separated by bars.
summary() {
    run "$1" "$2:summary_file=-" -f null - | tail -n +2 | paste -sd'|'
}

twin_distance_and_speed() {
    run "$(walker)" centroid=summary_file=summary.csv:scale=0.5 -f null -
    same "$(cat summary.csv)" 'id,region,first_time,last_time,frames,seconds,distance,mean_speed
0,0,0.000000,1.000000,11,1.000000,25.0000,25.0000'
    same "$(summary "$(walker)" blobs=scale=0.5)" "$(tail -n 1 summary.csv)"
    same "$(summary "$(walker)" blobs=scale=0.000001 | cut -d, -f7)" 0.000050000
    same "$(summary "$(walker)" blobs=scale=1e-9 | cut -d, -f7)" 0.000000050000
}

# The cells are 16 wide, so the dot is in the first at x = 2 to 14, and in the third at x = 32.
twin_time_in_zones() {
    same "$(summary "$(walker)" blobs=grid=4x1)" \
        '0,1,0.000000,0.400000,5,0.500000,25.0000,50.0000|0,2,0.500000,0.900000,5,0.500000,25.0000,50.0000|0,3,1.000000,1.000000,1,0.000000,0.0000,'
    same "$(summary "$(walker)" centroid=grid=4x1 | cut -d'|' -f2)" 2,2,0.500000,0.900000,5,0.400000,20.0000,50.0000
}

twin_gaps() {
    local source
    source=$(walker '255*not(between(N,4,5))')
    same "$(summary "$source" blobs=max_gap=2)" 0,0,0.000000,1.000000,9,1.000000,50.0000,50.0000
    same "$(summary "$source" centroid=127)" 0,0,0.000000,1.000000,9,0.700000,35.0000,50.0000
    same "$(summary "$source" blobs=count=1:max_gap=1)" "$(summary "$source" centroid=127)"
}

twin_without_timestamps() {
    same "$(summary "$(walker)" setpts=NAN,centroid=127)" 0,0,,,11,,50.0000,
}

test_a_run_that_is_cut_short_or_empty() {
    run "$(walker)" centroid=summary_file=a.csv,trim=end_frame=3 -f null -
    same "$(columns mean_speed <a.csv)" 50.0000
    run "$(walker 0)" centroid=summary_file=a.csv -f null -
    same "$(wc -l <a.csv)" 1
}

# The step across the change of size has no length that could be known.
test_it_goes_on_when_the_graph_is_rebuilt() {
    local n
    for n in 0 1 2 3 4; do
        ff -lavfi "$(paint $((n < 3 ? 30 : 40))x9 gray "$(dot $((2 * n)) 1 255)")" $n.png
    done
    ff -i %d.png -vf blobs=summary_file=alone.csv:stats_file=rows.csv -f null -
    same "$(columns id frames distance <alone.csv)" '0 5 6.0000'
    ff -i %d.png -vf blobs=summary_file=again.csv -f null -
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
        awk -F, 'NR == 2 && NF == 8 && $5 >= 1 && $6 == ($5 - 1) / 25 { found = 1 } END { exit !found }' $signal.csv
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
