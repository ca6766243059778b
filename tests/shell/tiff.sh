# shellcheck shell=bash disable=SC2154
# SPDX-License-Identifier: LGPL-2.1-or-later
# TIFF stacks. Those of tests/data/tiff were written by tifffile: 5 pages of 37x20 at level 7, and on
# page n a 3x3 square at (4 + 4n, 10). Its level is 3000 at 12 or 16 bits, 200 at 8, and 0.5 in float.

stacks=$PROJECT/tests/data/tiff

test_each_layout_gives_the_stored_levels() {
    local name want='4.0000 27000|8.0000 27000|12.0000 27000|16.0000 27000|20.0000 27000'
    needs demuxer tiffstack
    for name in imagej imagej-one-directory one-directory ome tiled big-tiled packed-12 white-is-zero; do
        ff -v warning -i "$stacks/$name.tif" -vf centroid=1000:weight=intensity:stats_file=rows -f null - 2>said
        same "$name $(columns x mass <rows)$(cat said)" "$name $want"
        ff -lavfi "decode=$stacks/$name.tif:jobs=3,centroid=1000:weight=intensity:stats_file=-" -f null - | cmp rows
    done
    same "$(ff -i "$stacks/rgb-planes.tif" -vf format=rgb24,crop=1:1:4+4*n:10 -f rawvideo - | numbers u1 | census)" '5x0 5x1 5x200'
    same "$(ff -i "$stacks/float.tif" -f rawvideo - | numbers f4 | census)" '45x0.5 3655x7'
}

test_options() {
    local measure=(-vf centroid=1000:stats_file=- -f null -)
    needs demuxer tiffstack
    same "$(ff -framerate 10 -ss 0.3 -i "$stacks/ome.tif" "${measure[@]}" | columns pts_time x)" '0.000000 16.0000|0.100000 20.0000'
    same "$(ff -page 2 -i "$stacks/ome.tif" "${measure[@]}" | columns x)" 8.0000
    same "$(ff -loop 1 -t 0.28 -i "$stacks/one-directory.tif" "${measure[@]}" | columns x1)" '3|7|11|15|19|3|7'
}

test_what_cannot_be_read_is_named() {
    local name
    needs demuxer tiffstack
    refused 'signed samples' ff -i "$stacks/signed.tif" -f null -
    refused 'Page 2 has another size' ff -lavfi "decode=$stacks/two-sizes.tif" -f null -
    for name in imagej one-directory big-tiled; do
        head -c $(($(wc -c <"$stacks/$name.tif") * 2 / 3)) "$stacks/$name.tif" >cut.tif
        ff -lavfi decode=cut.tif -f null - 2>said && fail "$name passed"
        grep 'truncated or damaged at page' said
    done
}

test_without_libtiff_there_is_a_warning() {
    ff -v warning -f tiff_pipe -i "$stacks/imagej.tif" -f null - 2>&1 | grep 'Only the first page'
    ff -lavfi color=d=0.04 -pix_fmt rgb24 -update 1 one.tif
    nothing "$(ff -v warning -i one.tif -f null - 2>&1)"
}

test_a_sequence_that_would_be_misread() {
    cp "$stacks/signed.tif" signed-1.tif
    cp "$stacks/tiled.tif" tiled-1.tif
    cp "$stacks/white-is-zero.tif" white-1.tif
    refused 'signed samples' ff -lavfi decode=signed-%d.tif -f null -
    refused 'Tiles are not supported' ff -lavfi decode=tiled-%d.tif -f null -
    ff -v warning -i white-%d.tif -f null - 2>&1 | grep 'levels are inverted'
}
