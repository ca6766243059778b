# shellcheck shell=bash disable=SC2154
# SPDX-License-Identifier: LGPL-2.1-or-later
# Identities, from frame to frame.

twin_a_dot_that_goes_back_and_forth() {
    local source
    source=$(frames=4 paint 40x9 gray "$(dot '10+6*mod(N,2)' 4 255)")
    same "$(rows "$source" blobs=track=1:max_distance=8 id)" '0|0|0|0'
    same "$(rows "$source" blobs=track=1:max_distance=8:motion=none id)" '0|0|0|0'
    same "$(rows "$source" blobs=track=1:max_distance=8:motion=velocity id)" '0|0|1|1'
}

# Each walker jumps about in a cell of its own, by at most 5 across and 4 down.
twin_walkers_that_never_meet() {
    local cell='(floor(X/20)+5*floor(Y/20))'
    same "$(rows "$(frames=100 paint 100x80 gray "255*eq(mod(X,20),mod(floor(9999*abs(sin(N*N+$cell))),6))*eq(mod(Y,20),mod(floor(999*abs(sin(N+N*$cell))),5))")" \
        blobs=track=1:max_distance=8 id | tr '|' ' ' | census)" "$(echo 100x{0..19})"
}

twin_no_id_is_stolen() {
    same "$(rows "$(frames=12 paint 120x3 gray "$(dot 60 1 255)+lte(N,2)*$(dot 20 1 255)+gte(N,10)*$(dot 100 1 255)")" \
        blobs=track=1 x id | tr '|' '\n' | sort -nu | xargs)" '20.0000 0 60.0000 1 100.0000 2'
}

twin_objects_that_pass_each_other() {
    same "$(rows "$(frames=9 paint 100x9 gray "$(dot 5+10*N 3 255)+$(dot 94-10*N 5 255)")" blobs=track=1:max_distance=15 y id | tr '|' '\n' | sort -u | xargs)" \
        '3.0000 0 5.0000 1'
}

# The camera drops frames 4 to 8, so the next step is six times as long.
twin_tracks_go_by_timestamps() {
    local source
    source="$(frames=12 paint 100x3 gray "$(dot 5+6*N 1 255)"),select='not(between(n,4,8))',format=gray"
    same "$(rows "$source" blobs=track=1:max_distance=8 id)" '0|0|0|0|0|0|0'
    same "$(rows "$source" setpts=N,blobs=track=1:max_distance=8 id)" '0|0|0|0|1|1|1'
    same "$(rows "$source" blobs=track=1:max_distance=8:motion=none id)" '0|0|0|0|1|1|1'
}

twin_a_flicker_takes_no_id() {
    same "$(rows "$(frames=5 paint 99x3 gray "$(dot 5 1 255)*lt(N,2)+$(dot 90 1 255)*gt(N,0)")" blobs=track=1:min_frames=3 frame id x)" \
        '3 0 90.0000|4 0 90.0000'
}

# square X Y: 8 pixels wide, from there on.
square_at() {
    echo "between(X-($1),0,7)*between(Y-($2),0,7)"
}

twin_two_squares_that_touch() {
    local meeting
    same "$(rows "$(paint 40x12 gray "255*($(square_at 10 2)+$(square_at 18 2))")" blobs=count=2 x y area merged | tr '|' '\n' | sort | xargs)" \
        '13.5000 5.5000 64 1 21.5000 5.5000 64 1'
    meeting=$(frames=5 paint 40x12 gray "255*($(square_at 'min(4+2*N,10)' 2)+$(square_at 'max(24-2*N,18)' 2))")
    same "$(rows "$meeting" blobs=count=2 id x merged | cut -d'|' -f5-)" '0 11.5000 0|1 23.5000 0|0 13.5000 1|1 21.5000 1|0 13.5000 1|1 21.5000 1'
    same "$(rows "$meeting" blobs=count=2:weight=intensity:grid=2x1 mass region | cut -d'|' -f9-)" '16320 1|16320 2'
}

# Every other square comes up from below, into the gap between two.
twin_twenty_squares_close_ranks() {
    same "$(rows "$(frames=9 paint 160x20 gray '255*between(Y-mod(floor(X/8),2)*max(12-2*N,0),0,7)')" blobs=count=20 frame id x y area |
        tr '|' '\n' | awk '$1 == 8 { print $3 - 16 * ($2 % 10), $4 + 0, $5 }' | uniq -c | xargs)" '10 3.5 3.5 64 10 11.5 3.5 64'
}

# The second square is away for 20 frames, and comes back far from where it left.
twin_a_count_never_gives_more_ids() {
    same "$(rows "$(frames=25 paint 200x8 gray "255*($(square_at 10 0)+lt(N,2)*$(square_at 30 0)+gt(N,21)*$(square_at 180 0))")" blobs=count=2 id x area |
        tr '|' '\n' | sort | uniq -c | xargs)" '25 0 13.5000 64 3 1 183.5000 64 2 1 33.5000 64'
}

twin_a_count_passes_over_specks() {
    same "$(rows "$(frames=3 paint 60x8 gray "255*($(square_at 10 0)+$(square_at 18 0))+$(dot 40+5*N 3 255)")" blobs=count=2 area)" '64|64|64|64|64|64'
}

twin_a_count_says_when_it_cannot_share() {
    refused 'too ragged to be shared' run "$(paint 1024x600 gray '255*mod(X+Y,2)')" blobs=count=2 -f null -
}

twin_swaps_correct_ids_and_the_summary() {
    local source
    source=$(frames=4 paint 60x3 gray "$(dot 5+2*N 1 255)+$(dot 30 1 255)+$(dot 50 1 255)")
    same "$(rows "$source" 'blobs=swap=3 1 2|2 0 1:summary_file=summary' id | tr '|' ' ')" '0 1 2 0 1 2 1 0 2 2 0 1'
    same "$(columns id distance <summary | rounded)" '0 25|1 62|2 39'
    same "$(rows "$source" 'blobs=count=1:grid=3x1:arenas=1:swap=3 0 2' region | cut -d'|' -f7-)" '1|2|3|3|2|1'
    refused 'each swap is three whole numbers' rows "$source" 'blobs=swap=3 1' id
}
