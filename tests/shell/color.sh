# shellcheck shell=bash disable=SC2154
# SPDX-License-Identifier: LGPL-2.1-or-later
# Thresholding by colour.

# On gray, a red square at x = 8 to 15 and a green one at 40 to 47, all of one luma.
squares() {
    local red='between(X,4,7)*between(Y,4,7)' green='between(X,20,23)*between(Y,4,7)'
    paint 64x32 "$1" 81 "128-38*$red-43*$green" "128+112*$red-55*$green"
}

# Chroma lies on the left of its two pixels, so the square's reaches half a pixel further that way.
twin_a_red_square_among_others() {
    local red='binarize=hue=340|20:saturation=0.5|1'
    same "$(rows "$(squares yuv420p)" "$red,centroid=127" x y)" '11.0000 11.5000'
    same "$(rows "$(squares nv12)" "setparams=chroma_location=center,$red,centroid=127" x y)" '11.5000 11.5000'
    same "$(rows "$(squares yuv420p)" 'binarize=hue=90|150:saturation=0.5|1,centroid=127' y x1)" '11.5000 39'
    same "$(rows "$(squares yuv420p)" "$red:threshold=81,centroid=127" found)" 0
}

# Pure red of BT.601 has a green of 24 by the matrix of BT.709.
twin_components_go_by_the_tags() {
    local source
    source=$(paint 2x2 yuv444p 81 90 240)
    same "$(samples "$source" binarize=10:component=g | cut -d' ' -f1)" 0
    same "$(samples "$source" setparams=colorspace=bt709,binarize=10:component=g | cut -d' ' -f1)" 255
    same "$(samples "$source" binarize=239:upper=240:component=v)" '255 255 255 255 128 128 128 128 128 128 128 128'
}

twin_colours_that_are_refused() {
    refused "hue: '20' is not LOW.HIGH" samples "$(squares nv12)" binarize=hue=20
    refused "saturation: '100.255' is not LOW.HIGH, each from 0 to 1" samples "$(squares nv12)" 'binarize=saturation=100|255'
    refused 'value: in .* LOW is above HIGH' samples "$(squares nv12)" 'binarize=value=1|0.5'
    refused 'component: nv12 has no alpha' samples "$(squares nv12)" binarize=component=a
}
