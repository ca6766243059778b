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
    refused 'roi_points: 5 numbers are no polygon' rows "$(paint 9x9 gray 0)" 'centroid=roi_points=0 0|5 0|5'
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
