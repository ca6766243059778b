# shellcheck shell=bash disable=SC2154
# SPDX-License-Identifier: LGPL-2.1-or-later
# What users have stored, and what their programs read, stays as it is in every later release.

# A bar of 3x1 pixels from (2, 1), and a dot at (0, 3).
scene() {
    paint 6x4 gray "255*between(X,2,4)*eq(Y,1)+$(dot 0 3 255)"
}

twin_columns_and_keys() {
    local fields=x,y,area,mass,x1,y1,x2,y2,angle,major,minor
    same "$(run "$(scene)" centroid=stats_file=- -f null - | sed -n 1p)" frame,pts_time,found,$fields,peak_x,peak_y,threshold
    same "$(run "$(scene)" blobs=stats_file=- -f null - | sed -n 1p)" frame,pts_time,id,$fields
    keys() {
        run "$(scene)" "$1:stats_file=-:stats_format=jsonl" -f null - | grep -o '"[^"]*"' | xargs | tr ' ' ,
    }
    same "$(keys centroid=projections=1)" frame,pts_time,found,$fields,peak_x,peak_y,threshold,column_sums,row_sums
    same "$(keys blobs=max_blobs=1)" frame,pts_time,threshold,left_out,blobs,id,$fields
    same "$(run "$(scene)" centroid,blobs,metadata=print:file=- -f null - | sed -n 's/^lavfi\.\(.*\)=.*/\1/p' | sort | xargs)" \
        "$(echo blobs.count centroid.{found,x,y,area,mass,x1,y1,x2,y2,angle,major,minor,peak_x,peak_y,threshold} | tr ' ' '\n' | sort | xargs)"
}

