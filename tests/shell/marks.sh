# shellcheck shell=bash disable=SC2154
# SPDX-License-Identifier: LGPL-2.1-or-later
# Results on their way through a graph: metadata, boxes, records, marks and follow.

square='255*between(X,10+4*N,16+4*N)*between(Y,20,24)'

test_ffprobe_shows_the_metadata() {
    paint 64x48 gray "$square" >graph
    echo ',centroid,blobs,centroid=255' >>graph
    same "$(ffprobe -v error -f lavfi -graph_file graph -i - -show_entries frame_tags -of flat | sed 's/.*lavfi_//' | sort | xargs)" \
        'blobs_count=1 centroid_area=0 centroid_found=0 centroid_mass=0 centroid_threshold=255'
}

twin_metadata_is_the_row() {
    same "$(run "$(paint 64x48 gray "$square")" centroid,metadata=print:key=lavfi.centroid.x:file=- -f null - | tail -n 1)" lavfi.centroid.x=13.0000
}

twin_drawbox_draws_the_boxes() {
    local source
    source=$(frames=2 paint 64x48 yuv420p "not(N)*($square+$(dot 40 5 255))" 128 128)
    same "$(ff ${twin:+-init_hw_device cuda} -v warning -lavfi "$source,$(around yuv420p blobs=bboxes=1),drawbox=box_source=side_data_detection_bboxes:c=red" -f md5 - 2>&1)" \
        "$(ff -lavfi "$source,drawbox=10:20:7:5:red:enable='not(n)',drawbox=40:5:1:1:red:enable='not(n)'" -f md5 -)"
}

twin_drawmarks_draws_where_things_are() {
    local source blank='split[a][b];[b]centroid[m];[a]separable=0[p];[p][m]copymarks'
    source=$(frames=3 paint 64x48 gray "$square")
    same "$(rows "$source" "$blank,drawmarks=box:color=white,centroid=254" x1 y1 x2 y2 area)" '10 20 16 24 20|14 20 20 24 20|18 20 24 24 20'
    same "$(rows "$source" "$blank,drawmarks=cross,centroid=149" x y area)" '13.0000 22.0000 17|17.0000 22.0000 17|21.0000 22.0000 17'
    same "$(rows "$source" "$blank,drawmarks=trail,centroid=1" x1 x2)" ' |13 17|13 21'
    same "$(ff ${twin:+-init_hw_device cuda} -lavfi "$source,centroid,scale=128:96,$(around gray separable=0,drawmarks=box,centroid=1:stats_file=-)" -frames 1 -f null - | head -n 2 | columns x1 y1 x2 y2)" '20 40 33 49'
}

twin_drawmarks_colours() {
    same "$(samples "$(paint 2x2 nv12 255)" centroid,drawmarks=color=red)" '81 81 81 81 90 240'
    same "$(samples color=white:s=2x2:d=0.04,format=rgba centroid,drawmarks=color=0x010203 | cut -d' ' -f1-4)" '1 2 3 255'
}

twin_copymarks_never_takes_an_earlier_frame() {
    same "$(run "$(frames=5 paint 64x48 gray "$square")" "split[a][b];[b]select='eq(n,1)+eq(n,3)',settb=1/1000,centroid[m];[a][m]copymarks,metadata=print:key=lavfi.centroid.x:file=-" -f framecrc crc |
        grep -oE '^frame:[0-9]+|x=.*' | xargs)" 'frame:1 x=17.0000 frame:3 x=25.0000'
    same "$(grep -c '^0,' crc)" 5
}

# marked_frames RATE FRAMES FILTERS_OF_PICTURES FILTERS_OF_MARKS
marked_frames() {
    ff -lavfi "color=s=8x8:r=$1,trim=end_frame=$2,split[a][b];[a]$3[p];[b]$4,blobs[m];[p][m]copymarks,metadata=print:file=-" -f null - |
        sed -n 's/^frame:\([0-9]*\).*/\1/p' | xargs
}

test_copymarks_between_frame_rates_and_time_bases() {
    same "$(marked_frames 25 15 null fps=5)" '0 5 10'
    same "$(marked_frames 10000 15 null fps=2000)" '0 5 10'
    same "$(marked_frames 25 12 null fps=30)" '0 5 10'
    same "$(marked_frames 30000/1001 4 settb=1/1000 null)" '0 1 2 3'
    same "$(marked_frames 30000/1001 4 settb=1/90000 settb=1/1000)" '0 1 2 3'
}

gpu_copymarks_joins_two_kinds_of_frame() {
    same "$(ff -init_hw_device cuda -lavfi "$(paint 64x48 gray "$square"),split[a][b];[b]hwupload,blobs_cuda[m];[a]scale,format=rgb24[p];[p][m]copymarks,metadata=print:file=-" -f null - | tail -n 1)" lavfi.blobs.count=1
}

twin_follow_keeps_its_subject_in_the_middle() {
    local source
    source=$(frames=4 paint 64x48 gray "$square*not(eq(N,2))+$(dot 50 40 255)*lt(N,2)")
    same "$(rows "$source" blobs,follow=w=15:h=11,centroid=127 x y)" '7.0000 5.0000|7.0000 5.0000| |7.0000 5.0000'
    same "$(rows "$source" blobs=track=1,follow=w=15:h=11:id=1,centroid=127 area)" '1|1|0|0'
    same "$(rows "$source" blobs,follow=w=15:h=11:smooth=0.5,centroid=127 x1)" '4|6||9'
    same "$(samples "$(frames=3 paint 9x1 gray "X+$(dot 7 0 200)*eq(N,1)")" centroid,follow=w=3)" '3 4 5 6 207 8 6 7 8'
}

# tests/api compares the bytes. Here the records of a file draw the same marks as fresh ones.
twin_records_come_back_from_a_file() {
    local source draw=separable=0,drawmarks,follow,metadata=print:file=-
    needs encoder libx264
    source=$(frames=4 paint 160x120 yuv420p "if(eq(N,2),255*mod(X+Y,2),$square)")
    run "$source" centroid,blobs=connectivity=4:max_blobs=3000 -c:v libx264 -udu_sei 1 marked.mp4
    same "$(ff -i marked.mp4 -vf $draw -f md5 - | grep -v ^frame | sort)" \
        "$(ff -lavfi "$source,centroid,blobs=connectivity=4:max_blobs=3000,$draw" -f md5 - | grep -v ^frame | sort)"
}

twin_rows_in_the_metadata() {
    run "$(frames=3 paint 40x30 gray "$(dot 5+N 7 255)+$(dot 30 20 255)")" \
        "blobs=attach_rows=1:stats_file=rows:enable=n-1,metadata=print:key=lavfi.rows:file=keys" -f null -
    same "$(grep -cxF "lavfi.rows=$(head -n 1 rows)" keys)" 3
    same "$(columns frame x <rows | rounded)" '0 5|0 30|2 7|2 30'
    grep '^[0-9]' keys | cmp - <(tail -n +2 rows)
}

# records_after GRAPH: how many the three frames of a moving dot have.
records_after() {
    ff ${twin:+-init_hw_device cuda} -v info -lavfi "$(frames=3 paint 40x30 gray "$(dot 5+N 7 255)"),$(around gray "$1"),showinfo" -f null - 2>said
    awk '/UUID/ { count++ } END { print count + 0 }' said
}

twin_rows_only() {
    same "$(records_after blobs=stats_file=want)" 3
    same "$(records_after blobs,blobs=attach_rows=1:rows_only=1:stats_file=got,metadata=print:file=keys)" 0
    cmp got want
    same "$(grep -o '^lavfi[a-z._]*' keys | sort -u | xargs)" 'lavfi.row_types lavfi.rows'
    same "$(records_after blobs=outline=1:rows_only=1)" 3
}

twin_the_example_program() {
    same "$("$BUILD/tests/read_records" "$(spell dilate,centroid,blobs=track=1)" ${twin:+cuda} | tail -n 2)" \
        'pts 4: centroid 0 at (90.00, 100.00), area 529
pts 4: blob 0 at (90.00, 100.00), area 529'
}

# The square moves, and the pitch is wider than the picture.
test_the_example_of_camera_buffers() {
    same "$("$BUILD/tests/camera_buffers" | xargs)" "$(for n in {0..7}; do echo "frame $n in buffer $((n % 3)): $((50 + 10 * n)).00 100.00"; done | xargs) 8 buffers returned"
}

gpu_the_example_of_an_applications_own_cuda() {
    same "$("$BUILD/tests/own_cuda" | xargs)" "$(for n in {0..4}; do echo "frame $n: $((50 + 10 * n)).00 100.00, area 529"; done | xargs)"
}

# Stored by release 1.0, and never to be made again: every later release must read them.
test_records_of_version_1_still_open() {
    same "$(ff -i "$PROJECT/tests/data/records-v1.h264" -vf follow=w=64:h=48,metadata=print:file=- -f null - | grep -E '\.(x|y|area|major|count)=' | xargs)" \
        'lavfi.centroid.x=13.0000 lavfi.centroid.y=22.0000 lavfi.centroid.area=35 lavfi.centroid.major=2.0000 lavfi.blobs.count=1'
}

# x265 has put its own UUID before each record.
twin_records_through_hevc() {
    run_file "$PROJECT/tests/data/records-x265.mp4" yuv420p follow=w=32:h=32,centroid=100:invert=1:stats_file=rows -f null -
    same "$(columns x y <rows | tr '|' '\n' | awk '($1 - 15.5) ^ 2 + ($2 - 15.5) ^ 2 < 3' | wc -l)" 5
}

twin_a_stored_record_gives_way_to_a_new_measurement() {
    needs encoder libx264
    ff -lavfi "$(frames=2 paint 96x64 yuv420p '255*between(X,10,13)*between(Y,30,33)' 128 128),centroid" -c:v libx264 -qp 1 -udu_sei 1 in.mp4
    run_file in.mp4 yuv420p "separable=$(printf '0|%.0s' {1..80})1:1:border=wrap,blobs,follow=w=16:h=16,centroid=stats_file=rows" -f null -
    same "$(columns area <rows)" '16|16'
    same "$(run_file in.mp4 yuv420p centroid,centroid=enable=0,drawmarks -f md5 -)" "$(ff -i in.mp4 -f md5 -)"
    nothing "$(run_file in.mp4 yuv420p centroid,centroid=enable=0,metadata=print:file=- -f null -)"
}

# A square of level 100, and marks of 255. Where the marks are, less where the square is.
marks_off_by() {
    local source
    source=$(paint 320x240 gray '100*between(X,76,84)*between(Y,56,64)')
    run "$source" "$1,centroid=50:stats_file=square" -f null -
    run "$source" "$1,drawmarks=box:color=white,centroid=200:stats_file=marks" -f null -
    echo "$(columns x y <square) $(columns x y <marks)" | awk '{ print NF, $3 - $1, $4 - $2 }'
}

twin_marks_after_a_change_of_geometry() {
    local graph changes=(crop=160:120:0:0 crop%=200:100:40:20 crop=200:100:40:20 crop=iw-20:ih-30 'crop=200:100:20:10,vflip')
    [ -n "$twin" ] || changes+=(pad=400:300:30:50 pad=400:300:-1:-1 hflip transpose={0,1,2,3} 'hflip,crop=200:200:100:8,transpose=1')
    for graph in "${changes[@]}"; do
        same "$graph $(marks_off_by "centroid=50,$graph")" "$graph 4 0 0"
    done
    same "$(marks_off_by centroid=50,warp=w=960:h=720)" "$(twin='' marks_off_by centroid=50,scale=960:720:flags=bilinear)"
    same "$(marks_off_by 'split[a][b];[b]crop=100:100:40:30,blobs=50[m];[a]vflip[p];[p][m]copymarks')" '4 0 0'
    same "$(rows "$(paint 320x240 gray "$(dot 80 60 255)")" centroid,crop=160:120:20:0,vflip,follow=w=9:h=9,centroid=127 x y)" '4.0000 4.0000'
}

twin_no_stale_place_is_drawn_or_followed() {
    local source user move
    source=$(paint 32x24 gray "$(dot 5 6 255)")
    for user in drawmarks follow; do
        for move in crop=8:8:n:0 'warp=1 0 3 0 1 0'; do
            refused "${move%=*}.* may have moved the picture" run "$source" "centroid,$move,$user" -f null -
        done
        for move in tile=2x1 "geq=lum='p(X-3,Y)'" 'split[a][b];[b]hflip[c];[a][c]concat'; do
            refused 'may have moved the picture' ff -lavfi "$source,centroid,$move,${twin:+upload_cuda,}$user$twin" -f null -
        done
    done
    for move in negate,negate gblur=0.1 select loop=1:1 'split,concat' drawbox=w=1:h=1 'split,overlay'; do
        same "$move $(ff -lavfi "$source,centroid,$move,format=gray,${twin:+upload_cuda,}follow$twin=5:5,centroid$twin=stats_file=-" -f null - |
            columns x y | cut -d'|' -f1)" "$move 2.0000 2.0000"
    done
}

twin_a_trail_behind_follow() {
    local source
    source=$(frames=4 paint 200x40 gray '100*eq(X,50+5*N)*eq(Y,20)')
    same "$(rows "$source" centroid=50,follow=w=41:h=11,drawmarks=trail:color=white,centroid=200 area x2)" '0 |6 20|11 20|16 20'
}
