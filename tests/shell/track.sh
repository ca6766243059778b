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
