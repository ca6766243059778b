# shellcheck shell=bash disable=SC2154
# SPDX-License-Identifier: LGPL-2.1-or-later
# Warps, against arithmetic and OpenCV 5.1.

twin_a_matrix_goes_from_input_to_output() {
    local ramp
    ramp=$(paint 3x2 gray '10+10*X+100*Y')
    same "$(samples "$ramp" 'warp=1 0 1 0 1 0')" '0 10 20 0 110 120'
    same "$(samples "$ramp" 'warp=1 0 0.25 0 1 0:border=replicate')" '10 18 28 110 118 128'
    same "$(samples "$ramp" 'warp=0 -1 1 1 0 0:w=2:h=3')" '110 10 120 20 130 30'
    same "$(samples "$ramp" 'warp=2 0 2 0 2 0 0 0 2:border=wrap')" '30 10 20 130 110 120'
}

# Half-way between samples, the weights are 0.0245, -0.1359 and 0.6114, and the same again.
twin_lanczos_has_three_lobes() {
    same "$(samples "$(paint 8x1 gray16le "2000+$(dot 3 0 10000)")" 'warp=1 0 0.5 0 1 0:interp=lanczos:border=replicate' u2)" '2000 2245 641 8114 8114 641 2245 2000'
}

twin_a_resize_keeps_the_edges() {
    same "$(samples "$(paint 2x1 gray '100+100*X')" warp=w=4)" '100 125 175 200'
    same "$(samples "$(paint 4x1 gray16le '1000*X')" warp=w=2 u2)" '500 2500'
    same "$(samples "$(paint 2x1 gray '1+X')" warp=w=6:interp=nearest)" '1 1 1 2 2 2'
}

twin_a_resize_keeps_the_shape_as_scale_does() {
    run "$(paint 40x30 gray 0)" warp=w=30:h=30 -f framecrc - | grep -x '#sar 0: 4/3'
    run "$(paint 40x30 gray 0)" 'warp=1 0 0 0 1 0:w=30:h=30' -f framecrc - | grep -x '#sar 0: 1/1'
}

twin_outside_is_black_in_yuv() {
    same "$(samples "$(paint 4x2 nv12 90 30 40)" 'warp=1 0 2 0 1 0')" '0 0 90 90 0 0 90 90 128 128 30 40'
}

# spot X Y: a Gaussian, for paint.
spot() {
    echo "60000*exp(-((X-$1)^2+(Y-$2)^2)/8)"
}

# near X Y...: the rows that are read lie within 0.05 px of these places.
near() {
    tr '|' ' ' | awk -v want="$*" '{ for (i = split(want, at, " "); i; i--) wrong += ($i - at[i]) ^ 2 > 0.05 ^ 2; print } END { exit wrong || NR != 1 }'
}

# projectPoints takes (30, 20) and (300, 210) to these spots.
twin_a_lens_is_undone() {
    local lens='camera=300 310 160 120:distortion=-0.3 0.1 0.002 -0.001 0.02' spots
    spots=$(paint 320x240 gray16le "$(spot 40.1773 28.0770)+$(spot 288.6091 202.9228)")
    rows "$spots" "warp=$lens,blobs=100:weight=excess" x y | near 30 20 300 210
    rows "$spots" "warp=0.5 0 10 0 0.5 0:$lens,blobs=100:weight=excess" x y | near 25 10 160 105
}

twin_a_command_moves_the_picture() {
    same "$(samples "$(frames=2 paint 3x1 gray '1+X')" 'sendcmd=c=0.04 warp% matrix 1|0|-1|0|1|0,warp')" '1 2 3 2 3 0'
}

twin_what_is_refused_or_has_no_effect() {
    local gray=color=s=32x32:d=0.04,format=gray pattern graph
    while IFS=@ read -r pattern graph; do
        refused "$pattern" run $gray "$graph" -f null -
    done <<'END'
matrix: give 6 or 9 numbers.*not 4@warp=1 0 0 1
matrix: it has no inverse@warp=0.1 0.3 0 0.7 2.1 0
matrix: '1,' holds a comma@warp=1\, 0\, 0\, 0\, 1\, 0
camera: give the 4 numbers@warp=camera=9 0 5 0 9 5 0 0 1:distortion=0 0 0 0
distortion: it needs camera@warp=distortion=0.1 0 0 0
distortion: give the 4, 5, 8, 12 or 14.*not 7@warp=camera=9 9 5 5:distortion=0 0 0 0 0 0 0
distortion: a fisheye lens has the 4.*not 5@warp=camera=9 9 5 5:lens=fisheye:distortion=0 0 0 0 0
enable: .*changes its size@warp=w=16:enable=n
END
    run $gray 'warp=camera=9 9 5 5' -v warning -f null - 2>&1 | grep 'camera has no effect'
    refused 'warp.*may have moved the picture' run $gray 'centroid,warp=1 0 5 0 1 0,drawmarks' -f null -
}
