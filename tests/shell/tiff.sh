# shellcheck shell=bash disable=SC2154
# SPDX-License-Identifier: LGPL-2.1-or-later
# TIFF stacks. Those that these tests take from tests/data/tiff were written by tifffile: 5 pages of 37x20 at level 7, and on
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
    refused 'only a TIFF stack has this option' ff -lavfi "decode=$PROJECT/tests/data/open-gop.mp4:channel=1" -f null -
    refused 'several pages where one picture' ff -f tiff_pipe -i "$stacks/imagej.tif" -f null -
    refused 'Page 2 has another size' ff -lavfi "decode=$stacks/two-sizes.tif" -f null -
    for name in imagej one-directory big-tiled; do
        head -c $(($(wc -c <"$stacks/$name.tif") * 2 / 3)) "$stacks/$name.tif" >cut.tif
        ff -lavfi decode=cut.tif -f null - 2>said && fail "$name passed"
        grep 'truncated or damaged at page' said
    done
}

test_the_decoder_of_a_build_without_libtiff() {
    ff -v warning -c:v tiff -f tiff_pipe -i "$stacks/imagej.tif" -f null - 2>&1 | grep 'Only the first page'
    refused 'signed samples' ff -c:v tiff -f tiff_pipe -i "$stacks/signed.tif" -f null -
    refused 'Tiles are not supported' ff -c:v tiff -f tiff_pipe -i "$stacks/tiled.tif" -f null -
    ff -v warning -c:v tiff -f tiff_pipe -i "$stacks/white-is-zero.tif" -f null - 2>&1 | grep 'levels are inverted'
}

test_several_stacks_are_one_recording() {
    needs demuxer tiffstack
    cp "$stacks/imagej.tif" run_2.tif
    cp "$stacks/tiled.tif" run_10.tif
    same "$(ff -lavfi 'decode=run_*.tif:start=0.12:duration=0.16,centroid=1000:stats_file=-' -f null - | columns pts_time x1)" \
        '0.120000 15|0.160000 19|0.200000 3|0.240000 7'
}

test_colour_video_is_written_as_rgb() {
    needs muxer tiffstack
    ff -lavfi testsrc2=s=64x48:d=0.2 stack.tif
    same "$(ff -i stack.tif -f md5 -)" "$(ff -lavfi testsrc2=s=64x48:d=0.2 -pix_fmt rgb24 -f md5 -)"
    ff -lavfi testsrc2=s=64x48:d=0.2 -update 1 last.tif
    same "$(ff -i last.tif -f md5 -)" "$(ff -page 5 -i stack.tif -f md5 -)"
    refused 'add -f image2' ff -lavfi testsrc2=s=64x48:d=0.2 -c:v tiff other.tif
}

like_tifffile() {
    needs demuxer tiffstack
    python3 -c 'import imagecodecs, tifffile' 2>/dev/null || skip 'Python has no tifffile or imagecodecs'
    python3 "$PROJECT/tests/tiff_files.py" "$1" >log 2>&1 || fail "$(tail -n 12 log)"
}

test_random_stacks_equal_tifffile() { like_tifffile random_stacks; }
test_one_answer_named_in_a_sequence_or_piped() { like_tifffile one_answer; }
test_jpeg() { like_tifffile jpeg; }
test_axes_must_be_chosen() { like_tifffile axes_must_be_chosen; }
test_frame_intervals() { like_tifffile frame_intervals; }
test_stacks_with_one_directory() { like_tifffile stacks_with_one_directory; }
test_plain_pages_on_many_threads() { like_tifffile plain_pages_on_many_threads; }
test_thumbnails() { like_tifffile thumbnails; }
test_ome_in_several_files() { like_tifffile ome_in_several_files; }
test_a_long_stack() { like_tifffile a_long_stack; }
test_an_impossible_size() { like_tifffile an_impossible_size; }
test_labels_of_32_bits() { like_tifffile labels; }
test_written_stacks() { like_tifffile written_stacks; }
