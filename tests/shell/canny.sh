# shellcheck shell=bash disable=SC2154
# SPDX-License-Identifier: LGPL-2.1-or-later
# Canny's edges, against OpenCV 5.1's and against arithmetic.

twin_the_coins_as_in_opencv() {
    sample skimage/coins.png
    same "$(run_file coins.png gray canny -f md5 -)" MD5=6a2b70517de5bea22104b625e955ae61
    same "$(run_file coins.png gray canny=100:300:norm=l2 -f md5 -)" MD5=b8bebe2df4d405c0578f9c1fb4966aae
    same "$(run_file coins.png gray median=2,canny -f md5 -)" MD5=bdd56f612fe19b0789290948701652dc
}

# A step of 40 has the magnitude 160 on both of its sides, and the first wins.
twin_a_step_at_the_thresholds() {
    local step
    step=$(paint 6x1 gray '10+40*gte(X,3)')
    same "$(samples "$step" canny=159:159)" '0 0 255 0 0 0'
    same "$(samples "$step" canny=0:160)" '0 0 0 0 0 0'
    same "$(samples "$(paint 6x1 gray16le '40000*gte(X,3)')" canny=0:159999:norm=l2 u2)" '0 0 65535 0 0 0'
}

# The step is 20, and rises to 40 only at its far end.
twin_hysteresis_has_no_limit_of_length() {
    local edge
    edge=$(paint 5000x8 gray 'gte(Y,4)*clip(X/2-2460,20,40)')
    same "$(rows "$edge" canny=50:150,blobs=127 x1 x2)" '0 4999'
    same "$(rows "$edge" canny=50:200,centroid=127 found)" 0
}

twin_chroma_becomes_neutral() {
    same "$(samples "$(paint 4x2 nv12 '200*gte(X,2)' 30 40)" canny)" '0 255 0 0 0 255 0 0 128 128 128 128'
}

# A step of 100 levels of 255 is an edge, and one of 10 is not.
twin_the_defaults_suit_each_depth() {
    local format gain
    for format in gray:1 gray10le:4 gray16le:257; do
        gain=${format#*:}
        same "$(rows "$(paint 30x8 "${format%:*}" "$gain*(20+100*gte(X,10)+10*gte(X,20))")" canny,centroid=0 x area)" '9.0000 8'
    done
}
