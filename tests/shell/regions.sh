# shellcheck shell=bash disable=SC2154
# SPDX-License-Identifier: LGPL-2.1-or-later
# Polygons, grids and region pictures.

# By Pick's theorem, the triangle has 32 + 24 / 2 + 1 pixels. The U leaves out 3x6 of 9x9.
twin_a_polygon_has_its_outline() {
    same "$(rows "$(paint 20x20 gray 255)" 'centroid=roi_points=2 2|10 2|2 10' area x1 x2)" '45 2 10'
    same "$(rows "$(paint 20x20 gray 255)" 'centroid=roi_points=0 0|2 0|2 6|6 6|6 0|8 0|8 8|0 8' area)" 63
    same "$(rows "$(paint 20x20 gray 255)" 'blobs=roi_h=6:roi_points=0 0|2 0|2 6|6 6|6 0|8 0|8 8|0 8' x area)" '1.0000 18|7.0000 18'
}

twin_polygons_that_are_refused() {
    refused 'roi_points: 5 numbers do not make a polygon' rows "$(paint 9x9 gray 0)" 'centroid=roi_points=0 0|5 0|5'
    refused 'roi_points: no pixel of the 9x9' rows "$(paint 9x9 gray 0)" 'blobs=roi_points=20 0|25 0|25 5'
    refused 'roi_points: too many' rows "$(paint 9x9 gray 0)" "blobs=roi_points=$(seq -s ' ' 2050)"
}

# The bar from x = 28 to 37 crosses the border of the two cells at 32, and stays whole.
twin_a_blob_has_the_region_under_its_centre() {
    local source
    source=$(paint 64x32 gray "$(dot 8 9 255)+255*eq(Y,20)*between(X,28,37)")
    same "$(rows "$source" blobs=grid=2x1 x area region)" '8.0000 1 1|32.5000 10 2'
    same "$(run "$source" blobs=grid=2x1:stats_file=- -f null - | sed -n '1s/.*minor//p')" ,region
}

twin_wells() {
    local source
    source=$(paint 96x32 gray "$(dot 8 9 255)+$(dot 40 20 255)")
    same "$(rows "$source" centroid=grid=3x1 found x peak_y region)" '1 8.0000 9 1|1 40.0000 20 2|0   3'
    run "$source" centroid=grid=3x1:stats_format=jsonl:stats_file=- -f null - | grep '"regions":\[{"found":1,.*"region":3}\]}$'
    same "$(run "$source" centroid,centroid=grid=3x1,metadata=print:file=- -f null - | grep lavfi)" lavfi.centroid.count=2
    same "$(rows "$source" centroid=grid=3x1,follow=w=9:h=9:id=2,blobs=min_area=1 x y)" '4.0000 4.0000'
}

# A circle of 8 pixels across holds 52.
twin_a_plate_of_1536_round_wells() {
    same "$(rows "$(paint 400x270 gray 255)" centroid=grid=48x32:roi_shape=ellipse:roi_x=5:roi_y=3:roi_w=384:roi_h=256 area |
        tr '|' ' ' | census)" 1536x52
}

twin_grids_that_are_refused() {
    refused 'grid: 60x60 is more than 3072' rows "$(paint 99x99 gray 0)" centroid=grid=60x60
    refused 'grid: 10x2 cells do not fit in 9x9' rows "$(paint 9x9 gray 0)" blobs=grid=10x2
    refused "grid: '2 by 3' is not" rows "$(paint 9x9 gray 0)" 'blobs=grid=2 by 3'
}

twin_regions_from_a_picture() {
    local source
    source=$(paint 64x32 yuv420p "$(dot 8 9 255)+$(dot 20 9 255)+$(dot 40 20 255)")
    ff -lavfi "$(paint 64x32 gray16 '1000*lt(X,16)+7*gte(X,32)')" deep.png
    same "$(rows "$source" centroid=regions=deep.png x region)" '40.0000 7|8.0000 1000'
    same "$(rows "$source" blobs=regions=deep.png x region)" '8.0000 1000|40.0000 7'
    ff -lavfi "$(paint 64x32 gray '255*lt(X,16)')" -pix_fmt monob bits.png
    same "$(rows "$source" blobs=regions=bits.png x region)" '8.0000 255'
    # Pure red has the gray value 76.
    ff -lavfi color=black:s=64x32,format=rgb24,drawbox=32:0:32:32:red:fill -frames 1 colours.png
    same "$(rows "$source" centroid=regions=colours.png x region)" '40.0000 76'
}

twin_region_pictures_that_cannot_serve() {
    ff -lavfi "$(paint 99x99 gray16 X+99*Y)" many.png
    ff -lavfi "$(paint 99x99 gray 0)" black.png
    ff -lavfi "$(paint 99x99 gray '200*lt(hypot(X-50,Y-50),30)')" lossy.jpg
    refused 'more than 3072 levels' rows "$(paint 99x99 gray 0)" centroid=regions=many.png
    refused 'regions: no pixel' rows "$(paint 99x99 gray 0)" centroid=regions=black.png
    refused 'is 99x99, but the video here is 9x9' rows "$(paint 9x9 gray 0)" blobs=regions=many.png
    refused 'give only one' rows "$(paint 99x99 gray 0)" blobs=regions=many.png:grid=2x2
    refused 'saved with loss, as JPEG is' rows "$(paint 99x99 gray 255)" centroid=regions=lossy.jpg
    ff -i lossy.jpg -pix_fmt gray fringed.png
    refused 'only fringes' rows "$(paint 99x99 gray 255)" centroid=regions=fringed.png area
    ff -lavfi "$(paint 99x99 gray '255*clip(30.5-hypot(X-48.3,Y-50.6),0,1)')" smooth.png
    refused 'only fringes.*without anti-aliasing' rows "$(paint 99x99 gray 255)" centroid=regions=smooth.png area
    ff -lavfi "$(paint 9x9 gray 1+X)" columns.png
    same "$(rows "$(paint 9x9 gray 255)" centroid=regions=columns.png area)" '9|9|9|9|9|9|9|9|9'
}

twin_blobs_at_the_edge() {
    local source
    source=$(paint 20x9 gray "$(dot 0 4 255)+$(dot 5 4 255)+$(dot 9 1 255)+$(dot 12 8 255)")
    same "$(rows "$source" blobs=edge=drop x)" '9.0000|5.0000'
    same "$(rows "$source" blobs=edge=drop:roi_x=5:min_area=0 x)" 9.0000
}

twin_a_mask_of_what_is_kept() {
    local source
    source=$(frames=6 paint 33x17 nv12 '40+150*(between(X,4+N,9+N)*between(Y,3,6)+eq(X,25)*eq(Y,9))' 100 150)
    same "$(run "$source" centroid=output=mask:async_depth=3 -f md5 -)" "$(run "$source" binarize -f md5 -)"
    same "$(run "$source" blobs=min_area=2:output=mask -f md5 -)" "$(run "$source" morphology=open:size=3,binarize -f md5 -)"
    same "$(rows "$source" "blobs=min_area=2:output=mask:enable='gt(n,2)',centroid=200" area)" '0|0|0|24|24|24'
    same "$(rows "$source" blobs=output=preview x area)" "$(rows "$source" blobs=output=picture x area)"
}

twin_a_preview_tints_and_dims() {
    same "$(samples "$(paint 3x1 yuv444p '100+100*eq(X,2)' 120 130)" centroid=roi_x=1:output=preview)" '50 100 140 124 120 105 129 130 185'
}

test_a_mask_of_a_format_that_cannot_be_written() {
    same "$(ff -lavfi "$(paint 8x2 yuv422p 200 128 128),scale,format=yuyv422,centroid=output=mask" -f rawvideo -pix_fmt yuv422p - | numbers u1 | census)" '16x128 16x255'
}

twin_no_blob_crosses_a_wall() {
    local source
    source=$(drawing gray '.#######.' '....#....' '#..###..#')
    same "$(rows "$source" blobs=grid=3x1 region area)" '2 11|1 1|3 1'
    same "$(rows "$source" blobs=grid=3x1:arenas=1 region area x | rounded)" '1 2 2|2 7 4|3 2 6|1 1 0|3 1 8'
    same "$(gray16 "$source" blobs=grid=3x1:arenas=1:output=labels)" '0 1 1 2 2 2 3 3 0 0 0 0 0 2 0 0 0 0 4 0 0 2 2 2 0 0 5'
    refused 'arenas: there are no regions' rows "$source" blobs=arenas=1 area
}

# The left well is lit twice as brightly, so that no one threshold suits both.
twin_each_arena_has_its_own_threshold() {
    local source
    source=$(paint 20x10 gray "(1+lt(X,10))*(60+$(dot 3 4 40)+$(dot 15 6 40))")
    same "$(rows "$source" blobs=otsu:grid=2x1:arenas=1:weight=excess x y mass | rounded)" '3 4 80|15 6 40'
    same "$(rows "$source" blobs=noise:grid=2x1:arenas=1:weight=excess x y mass | rounded)" '3 4 74|15 6 34'
    source=$(paint 20x10 grayf32 "(1+lt(X,10))*(-60+$(dot 3 4 40)+$(dot 15 6 40))")
    same "$(rows "$source" blobs=otsu:grid=2x1:arenas=1:weight=excess x y mass | rounded)" '3 4 80|15 6 40'
}

# The animal on the left hides in frames 1 and 2, and the well on the right also has a speck.
twin_each_arena_has_its_own_count() {
    local source
    source=$(frames=4 paint 40x20 gray "255*(between(X,15,18)*between(Y,5,8)*not(between(N,1,2))+between(X,22,25)*between(Y,5+N,8+N)+eq(X,30)*eq(Y,2))")
    same "$(rows "$source" blobs=grid=2x1:arenas=1:count=1 frame id region area)" '0 0 1 16|0 1 2 16|1 1 2 16|2 1 2 16|3 0 1 16|3 1 2 16'
}

twin_no_id_crosses_a_wall() {
    local source
    source=$(frames=4 paint 8x3 gray "$(dot 2+N 1 255)")
    same "$(rows "$source" blobs=grid=2x1:track=1 id region)" '0 1|0 1|0 2|0 2'
    same "$(rows "$source" blobs=grid=2x1:track=1:arenas=1 id region)" '0 1|0 1|1 2|1 2'
}

twin_zones_divide_the_summary_and_limit_nothing() {
    local source
    ff -lavfi "$(paint 60x4 gray '7*between(X,10,19)')" zones.png
    source=$(frames=5 paint 60x4 gray "$(dot 5+5*N 1 255)")
    same "$(rows "$source" blobs=zones=zones.png:summary_file=summary region)" '0|7|7|0|0'
    same "$(columns id region frames <summary)" '0 0 3|0 7 2'
    run "$source" blobs=zones=zones.png:grid=2x1:arenas=1:count=1:summary_file=summary -f null -
    same "$(columns id region frames <summary)" '0 0 3|0 7 2|1 0 0'
}
