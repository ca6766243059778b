# shellcheck shell=bash disable=SC2154
# SPDX-License-Identifier: LGPL-2.1-or-later
# lavfi-vision-track says when its results may be wrong, and what would help.

# shellcheck source=tests/shell/tracking
. "$PROJECT/tests/shell/tracking"

# doubts LUMA PATTERN [OPTION...]: it writes its results, and gives that reason.
doubts() {
    clip in.mkv gray "$1"
    ends_with 3 --force "${@:3}" in.mkv out
    grep -E -- "^- .*$2" error || fail "$(cat error)"
    grep -E -- "$2" out/report.html >/dev/null
    test -s out/track.csv
}

test_an_unsteady_count() {
    doubts "200-150*$(disk 20+2*N 60)*not(between(N,20,29))" 'count is unsteady: 20%.*--threshold'
    grep 'See frame 20\.' error
    doubts "200-150*max($(disk 20+2*N 30),$(disk 140-2*N 90))" 'is not tracked.*--count' --count 1
    doubts "200-150*$(disk 20+2*N 60)" 'more objects than it has room for.*--count' --count 2
}

test_a_hand() {
    doubts "200-150*max($(disk 20+2*N 30),lt(N,10)*between(Y,70,100)*gt(X,140-4*N))" 'such as a hand.* 10 frames.*--start'
    is_at 20+2*n 30
}

test_a_ghost() {
    ff -lavfi "$(paint 160x120 gray 200)" empty.png
    doubts "200-150*max($(disk 20+2*N 30),$(disk 80 90))" 'Id 1 never moves.*--background' --background empty.png
}

test_something_like_an_animal_that_never_moves() {
    doubts "200-150*max($(disk 20+2*N 30),$(disk 80 90))" 'at \(80, 90\) looks like the objects.*--count'
    follows in.mkv 20+2*n 30 --count 1
}

test_a_jump() {
    doubts "200-150*$(disk 20+N+70*gt\(N,24\) 60)" 'jumps 1 time.*--roi'
    grep 'See frame 25\.' error
}

test_fragments() {
    doubts "200-150*$(disk 50+N 60 4)*lt(mod(N,17),4)" 'in fragments: 2 of 3 ids.*--count' --count 0
}

test_a_long_overlap() {
    doubts "200-150*max($(disk 20+2*N 60),$(disk 20+2*N '60+4*max(abs(N-25)-6,0)'))" 'on top of each other.*--swap'
}

test_two_that_move_as_one() {
    doubts "200-150*max($(disk 22+2*N 60),$(disk 40+2*N 60))" 'move as one.*--size'
}

test_two_kinds() {
    doubts "200-150*max($(disk 20+2*N 20 9),$(disk 150-2.5*N 100 4))" 'Smaller things move too.*--size 9'
    doubts "20+max(90*$(disk 25+2.2*N 95 14),230*$(disk 10+2.8*N 20 4))" 'Two kinds of things move.*--roi'
    is_at 10+2.8*n 20
}

# Stripes do not show how far it has moved along them.
test_a_camera_that_moves_and_cannot_be_corrected() {
    doubts "max(200-150*$(disk 20+2*N 70),0)-60*lt(mod(X+4*gt(N,35),40),8)" 'camera or the stage moves.*--start'
}
