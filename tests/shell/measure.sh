# shellcheck shell=bash disable=SC2154
# SPDX-License-Identifier: LGPL-2.1-or-later
# Known answers for centroid and blobs.

twin_reductions_do_not_race() {
    same "$(rows "$(paint 640x480 gray '255-255*between(X,300,340)*between(Y,200,240)'),loop=499:1,format=gray" \
        centroid=invert=1 x y area peak_x peak_y | tr '|' '\n' | uniq -c | xargs)" '500 320.0000 220.0000 1681 300 200'
}

twin_bytes_are_not_samples() {
    same "$(rows "$(paint 64x64 p010 "$(dot 10 40 1023)")" centroid=511 x y)" '10.0000 40.0000'
    same "$(rows "$(paint 64x64 p010 "$(dot 10 40 1023)")" dilate,centroid=1022 x1 x2 y1 y2 area)" '9 11 39 41 9'
}

twin_high_and_low_bits() {
    local format
    for format in p010 yuv420p10; do
        [[ $format$twin != yuv420p10_cuda ]] || ! grep -q '^7' "$FFMPEG_TREE/RELEASE" || continue
        same "$(rows "$(paint 64x64 $format '400+200*gte(X,32)')" centroid=512 area x y)" '2048 47.5000 31.5000'
    done
}

twin_threshold_is_strict() {
    same "$(rows "$(paint 256x2 gray X)" centroid=10 area x threshold)" '490 133.0000 10'
    same "$(rows "$(paint 256x2 gray X)" centroid=10.6 area x threshold)" '490 133.0000 10.6'
    same "$(rows "$(paint 256x2 gray X)" centroid=255 found area)" '0 0'
}

twin_nothing_there() {
    local source
    source=$(frames=3 paint 8x8 gray '255*lte(X+Y,N/2)*not(eq(N,1))')
    same "$(run "$source" centroid=stats_file=- -f null -)" 'frame,pts_time,found,x,y,area,mass,x1,y1,x2,y2,angle,major,minor,peak_x,peak_y,threshold
0,0.000000,1,0.0000,0.0000,1,1,0,0,0,0,0.0000,0.0000,0.0000,0,0,127
1,0.040000,0,,,0,0,,,,,,,,,,127
2,0.080000,1,0.3333,0.3333,3,3,0,0,1,1,-45.0000,0.5774,0.3333,0,0,127'
    same "$(rows "$source" blobs=127 frame id area)" '0 0 1|2 0 3'
}

twin_json_lines() {
    local source
    source=$(frames=2 paint 3x2 gray '255*eq(X,2)*not(N)')
    same "$(run "$source" centroid=stats_file=-:stats_format=jsonl:projections=1 -f null -)" \
        '{"frame":0,"pts_time":0.000000,"found":1,"x":2.0000,"y":0.5000,"area":2,"mass":2,"x1":2,"y1":0,"x2":2,"y2":1,"angle":90.0000,"major":0.5000,"minor":0.0000,"peak_x":2,"peak_y":0,"threshold":127,"column_sums":[0,0,2],"row_sums":[1,1]}
{"frame":1,"pts_time":0.040000,"found":0,"x":null,"y":null,"area":0,"mass":0,"x1":null,"y1":null,"x2":null,"y2":null,"angle":null,"major":null,"minor":null,"peak_x":null,"peak_y":null,"threshold":127,"column_sums":[0,0,0],"row_sums":[0,0]}'
    same "$(run "$source" blobs=stats_file=-:stats_format=jsonl -f null -)" \
        '{"frame":0,"pts_time":0.000000,"threshold":127,"left_out":0,"blobs":[{"id":0,"x":2.0000,"y":0.5000,"area":2,"mass":2,"x1":2,"y1":0,"x2":2,"y2":1,"angle":90.0000,"major":0.5000,"minor":0.0000}]}
{"frame":1,"pts_time":0.040000,"threshold":127,"left_out":0,"blobs":[]}'
}

twin_the_name_of_a_stats_file_gives_its_format() {
    local name
    for name in a.json b.jsonl c.NDJSON d.jsonl:stats_format=csv e.txt; do
        run "$(paint 2x2 gray 255)" centroid=stats_file=$name -f null -
    done
    same "$(head -qc 1 ./*.*)" '{{{ff'
}

twin_all_blobs_are_kept_up_to_the_limit() {
    same "$(rows "$(paint 400x400 gray '255*not(mod(X,8)+mod(Y,8))')" blobs=127 area | tr '|' ' ' | census)" 2500x1
    refused 'Frame 0 has 80000 blobs, and the limit is 65536' rows "$(paint 400x400 gray '255*mod(X+Y,2)')" blobs=connectivity=4 area
}

twin_a_checkerboard_overflows_nothing() {
    local source
    source=$(paint 1920x1080 gray '255*mod(X+Y,2)')
    same "$(rows "$source" blobs=connectivity=8 area x y)" '1036800 959.5000 539.5000'
    run "$source" blobs=connectivity=4:max_blobs=65536:stats_file=rows.csv -v warning -f null - 2>log
    same "$(tail -n 1 rows.csv | cut -d, -f3-5)" 65535,511.0000,68.0000
    grep '971264 blobs left out' log
}

twin_a_crop_that_moves() {
    local source
    source=$(frames=9 paint 90x50 yuv420p 'mod(X*X+Y*Y*3,256)' X Y)
    run "$source" "crop=41:33:3*n:n:exact=1,gaussian=2,dilate,background=0.5,blobs=otsu:stats_file=got.csv" -f null -
    twin='' run "$source" "crop=41:33:3*n:n:exact=1,gaussian=2,dilate,background=0.5,blobs=otsu:stats_file=want.csv" -f null -
    cmp got.csv want.csv
    same "$(tail -n 1 got.csv | cut -d, -f1)" 8
}

twin_disabled_frames_are_counted() {
    same "$(rows "$(frames=3 paint 2x2 gray 255)" "centroid=enable='not(eq(n,1))'" frame)" '0|2'
}

twin_timing() {
    run "$(frames=300 paint 16x16 gray X)" gaussian=timing=1 -v info -f null - 2>log
    grep -E 'PU time a frame, over 300 frames: median [0-9.]+ us, 99.9th percentile [0-9.]+ us, worst [0-9.]+ us' log
}

# A crop that moves, a command and disabled frames, with the records that the frames carry on.
twin_any_depth_gives_the_same_results() {
    local filter depth
    measure() {
        run "$(frames=40 paint 90x50 yuv420p 'mod(X*X+Y*Y*3+N*7,256)' X Y)" \
            "crop=41:33:n:n/3:exact=1,sendcmd=c='0.5 $1@m threshold 200',$1@m=$2:enable='not(between(n,20,21))':stats_file=$3.jsonl:stats_format=jsonl:async_depth=$4,follow=w=8:h=8" \
            -f framecrc "$3.crc"
    }
    for filter in centroid=otsu:projections=1 blobs=otsu:track=1; do
        twin='' measure "${filter%%=*}" "${filter#*=}" want 1
        same "$(grep -c '"threshold":200' want.jsonl) $(wc -l <want.jsonl)" '25 38'
        for depth in 2 3 16; do
            measure "${filter%%=*}$twin" "${filter#*=}" got $depth
            cmp got.jsonl want.jsonl
            cmp got.crc want.crc
        done
    done
}
