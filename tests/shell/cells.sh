# shellcheck shell=bash disable=SC2154
# SPDX-License-Identifier: LGPL-2.1-or-later
# Objects that touch, holes and labels; clahe; and Bayer cameras. The answers follow from arithmetic.

# Two squares of 11x11 pixels, joined by a neck of 3 rows. Their peaks stand 6 - 2 pixels above it.
dumbbell() {
    paint 40x16 gray '200*(between(Y,2,12)*(between(X,2,12)+between(X,21,31))+between(Y,6,8)*between(X,13,20))'
}

twin_split_goes_by_the_depth_of_the_neck() {
    same "$(rows "$(dumbbell)" blobs=100:split=4 area | awk -F'|' '{ print NF, $1 + $2 }')" '2 266'
    same "$(rows "$(dumbbell)" blobs=100:split=4.1 area)" 266
}

twin_holes_are_filled_unless_they_reach_the_edge() {
    local rings
    rings=$(paint 32x12 gray '200*(eq(max(abs(X-10),abs(Y-5)),4)+eq(X,10)*eq(Y,5)+eq(max(abs(X-29),abs(Y-5)),4))')
    same "$(rows "$rings" blobs=100 area)" '32|21|1'
    same "$(rows "$rings" blobs=100:fill_holes=1:weight=excess area mass)" '81 3300|21 2100'
}

# Label 900 is two squares of 3x3, and label 7 lies between them.
twin_a_label_is_one_object_and_its_id() {
    same "$(rows "$(paint 12x4 gray16le 'lt(Y,3)*lt(X,9)*if(between(X,3,5),7,900)')" blobs=labels=1:shape=1 id x area perimeter hull_area)" \
        '900 4.0000 18 16.0000 16.0000|7 4.0000 9 8.0000 4.0000'
}

twin_refusals() {
    refused 'labels cannot be combined with split' run "$(dumbbell)" blobs=labels=1:split=1 -f null -
    refused 'labels: the picture has colours' run "color=s=8x8:d=0.04,format=bgr0" blobs=labels=1 -f null -
    refused 'labels: the picture is float' run "color=s=8x8:d=0.04,format=grayf32le" blobs=labels=1 -f null -
    refused 'split cannot be combined with arenas' run "$(dumbbell)" blobs=split=1:grid=2x1:arenas=1 -f null -
    refused 'tiles: there would be 400 tiles, and the limit at 16 bits is 256' run "color=s=8x8:d=0.04,format=gray16le" clahe=tiles=20x20 -f null -
}

twin_plain_equalisation_gives_each_level_its_rank() {
    same "$(samples "$(paint 5x1 gray '100+X')" clahe=0:1x1)" '51 102 153 204 255'
}

# mosaic FORMAT GRAPH: the samples that the graph makes of mosaic.raw.
mosaic() {
    ff -f rawvideo -pixel_format "$1" -video_size 6x4 -i mosaic.raw -vf "${twin:+upload_cuda,}$(spell "$2")${twin:+,download_cuda}" -f rawvideo -
}

# The first four pixels are 10, 20, 20 and 40, or 20, 10, 40 and 20. gbrp has green, blue and red.
twin_each_bayer_pattern_has_its_colours() {
    ff -lavfi "$(paint 6x4 gray '10*pow(2,mod(X,2)+mod(Y,2))')" -f rawvideo mosaic.raw
    same "$(mosaic bayer_rggb8 convert=rgb0 | numbers x4 | census)" 24xff28140a
    same "$(mosaic bayer_bggr8 convert=rgb0 | numbers x4 | census)" 24xff0a1428
    same "$(mosaic bayer_rggb8 convert=gray | numbers u1 | census)" 24x19
    refused 'format: the input is a Bayer mosaic, so name a format' mosaic bayer_rggb8 convert
    ff -y -lavfi "$(paint 6x4 gray16be '1000*pow(2,mod(X+1,2)+mod(Y,2))')" -f rawvideo mosaic.raw
    same "$(mosaic bayer_grbg16be convert=gbrp16le,gaussian=1 | numbers u2 | xargs -n 24 | cut -d' ' -f1,24 | xargs)" '2000 2000 4000 4000 1000 1000'
    same "$(mosaic bayer_gbrg16be convert=gbrp16le | numbers u2 | xargs -n 24 | cut -d' ' -f9 | xargs)" '2000 1000 4000'
}

test_a_mosaic_reaches_other_cuda_filters_as_rgb() {
    ff -lavfi "$(paint 6x4 gray 77)" -f rawvideo mosaic.raw
    same "$(on_any_gpu ff -f rawvideo -pixel_format bayer_rggb8 -video_size 6x4 -i mosaic.raw -vf upload_cuda,centroid_cuda=76:stats_file=- -f null - | columns area)" 24
}

twin_a_mosaic_reaches_convert_through_other_filters() {
    ff -lavfi "$(paint 6x4 gray 'mod(97*X*X+53*Y,256)')" -f rawvideo mosaic.raw
    same "$(mosaic bayer_rggb8 'select=1,split[a][b];[b]nullsink;[a]convert=rgb0' | numbers x4)" "$(twin='' mosaic bayer_rggb8 convert=rgb0 | numbers x4)"
}

twin_a_background_from_a_mosaic_gets_its_colours_as_the_video_does() {
    ff -lavfi "$(paint 6x4 gray 'mod(97*X*X+53*Y,256)')" -f rawvideo mosaic.raw
    ff -f rawvideo -pixel_format bayer_rggb8 -video_size 6x4 -i mosaic.raw -c copy mosaic.nut
    same "$(mosaic bayer_rggb8 convert=gray,background=file=mosaic.nut | numbers u1 | census)" 24x0
}
