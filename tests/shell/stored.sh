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

# The first lines of files that releases 1.0 and 2.0 write.
test_earlier_results_are_known_as_such() {
    local line fields=x,y,area,mass,x1,y1,x2,y2,angle,major,minor
    while read -r line; do
        echo "$line" >old
        run "$(scene)" centroid=stats_file=old -f null -
        same "$(columns area <old)" 4
    done <<END
frame,pts_time,found,$fields,peak_x,peak_y,threshold
frame,pts_time,found,$fields,peak_x,peak_y,threshold,region
frame,pts_time,id,$fields
frame,pts_time,id,$fields,region,merged,perimeter,hull_area,min,mean,max
frame,pts_time,id,$fields,perimeter,hull_area
frame,pts_time,id,$fields,perimeter,hull_area,min,mean,max,skew
id,region,first_time,last_time,frames,seconds,distance,mean_speed
id,region,first_time,last_time,frames,seconds,distance,mean_speed,unseen_seconds,still_seconds,entries
id,region,first_time,last_time,frames,seconds,distance,mean_speed,unseen_seconds,still_seconds,entries,bin_start
{"frame":0,"pts_time":0.000000,"found":0,"x":null}
{"frame":0,"pts_time":null,"regions":[]}
{"frame":12,"pts_time":-0.040000,"threshold":127,"left_out":0,"blobs":[]}
END
}

twin_the_types_of_the_columns() {
    types() {
        run "$(scene)" "$1:attach_rows=1,metadata=print:key=lavfi.row_types:file=-" -f null - | sed -n 's/^lavfi.row_types=//p'
    }
    same "$(types centroid=127)" ififfiiffffffffff
    same "$(types blobs=count=1:shape=1)" ififfiiiiiifffifff
}
