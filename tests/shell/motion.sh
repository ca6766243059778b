# shellcheck shell=bash disable=SC2154
# SPDX-License-Identifier: LGPL-2.1-or-later
# register, match and piv, against movements that are known by construction.

# texture X Y: from -1 to 1, and nowhere periodic within a picture.
texture() {
    echo "(sin(($1)/2.3+2*sin(($2)/7.1))*cos(($2)/1.9+2*sin(($1)/5.3))+sin(($1)/9.7-($2)/13.1))/2"
}

# moving FORMAT X Y [SCALE]: 96x64 pixels of the texture, whose origin is at those expressions.
moving() {
    paint "${size:-96x64}" "$1" "${4:-1}*(128+100*$(texture "X-($2)" "Y-($3)"))" 128 128
}

# within TOLERANCE WANT: each number of the rows that are read is that near to the one in its place.
within() {
    tr '|' ' ' | awk -v most="$1" -v want="${2//|/ }" '
        { count = split(want, value, " "); for (i = 1; i <= count; i++) wrong += ($i - value[i]) ^ 2 > most ^ 2; got = $0 }
        END { if (wrong || NF != count || !count) { print "got:  " got "\nwant: " want; exit 1 } }' >&2
}

twin_register_finds_shifts_in_any_depth_and_light() {
    local want='1 0 0|1 1.25 -0.6|1 2.5 -1.2'
    rows "$(frames=3 moving nv12 '1.25*N' '-0.6*N')" register=model=translation found dx dy | within 0.04 "$want"
    rows "$(frames=3 moving gray16le '1.25*N' '-0.6*N' '(3+40*N)')" register=max_shift=3 found dx dy | within 0.04 "$want"
}

twin_register_moves_the_picture_back() {
    local inside=crop%=80:48:8:8
    same "$(run "$(frames=3 moving yuv420p '2*N' '-2*N')" "register=interp=nearest,$inside" -f md5 -)" \
        "$(run "$(frames=3 moving yuv420p 0 0)" "$inside" -f md5 -)"
}

# The point p is seen at M p + d, so the frame shows the texture of M^-1 (p - d).
twin_register_finds_a_rotation_and_an_affine_map() {
    local turned stretched
    turned=$(texture '(X-9*N)*cos(0.2*N)+(Y+8*N)*sin(0.2*N)' '(Y+8*N)*cos(0.2*N)-(X-9*N)*sin(0.2*N)')
    stretched=$(texture '(X-2*N)/(1+0.03*N)' '(Y+N)/(1-0.02*N)')
    rows "$(frames=2 paint 96x64 gray "128+100*$turned")" register=model=rigid m11 m12 m21 m22 | within 0.001 '1 0 0 1|0.98007 -0.19867 0.19867 0.98007'
    rows "$(frames=2 paint 96x64 gray "128+100*$turned")" register=model=rigid dx dy | within 0.05 '0 0|9 -8'
    rows "$(frames=2 paint 96x64 gray "128+100*$stretched")" register=model=affine m11 m12 m21 m22 | within 0.001 '1 0 0 1|1.03 0 0 0.98'
}

# Frame 0 is black, 3 is a flash, 4 is noise, and 5 is beyond the reach.
twin_register_passes_over_what_does_not_match() {
    local scene
    scene="if(lt(N,1),0,if(eq(N,3),255,if(eq(N,4),255*random(0),128+100*$(texture 'X-if(eq(N,5),20,N-1)' Y))))"
    rows "$(frames=7 paint 96x64 gray "$scene")" register=max_shift=8 found dx | within 0.02 '0 0|1 0|1 1|0 1|0 1|0 1|1 5'
    run "$(frames=7 paint 96x64 gray "$scene")" register=max_shift=8 -v warning -f null - 2>&1 | grep '4 of 7 frames did not match'
    rows "$(frames=2 paint 96x64 gray '128+100*sin((X-N)/3)')" register=max_shift=4 found | within 0 '0|0'
}

# The left half moves right, and the right half moves down.
twin_register_looks_only_at_its_region() {
    local halves
    halves=$(frames=2 paint 128x64 gray "128+100*$(texture 'X-2*N*lt(X,64)' 'Y-3*N*gte(X,64)')")
    rows "$halves" register=roi_w=56 dx dy | within 0.02 '0 0|2 0'
    rows "$halves" 'register=roi_points=72 0 127 0 127 63 72 63' dx dy | within 0.02 '0 0|0 3'
}

# In so much noise, one frame is too poor a reference for a tenth of a pixel.
twin_register_takes_a_picture_or_averages_a_video() {
    ff -lavfi "$(moving gray 3 -2)" reference.png
    rows "$(moving gray 0 0)" register=reference.png dx dy | within 0.02 '-3 2'
    # geq has a random sequence for each thread.
    ff -filter_complex_threads 1 -lavfi "$(frames=20 paint 96x64 gray "128+40*$(texture X-N/4 Y)+140*(random(0)-0.5)")" -c:v ffv1 noisy.mkv
    rows "$(frames=2 moving gray N 0)" register=noisy.mkv found dx dy | within 0.2 '1 0 0|1 1 0'
    rows "$(moving gray 0 0)" register=noisy.mkv score | within 0.07 0.93
    rows "$(moving gray 0 0)" register=noisy.mkv:samples=1 score | within 0.15 0.4
}

# ffmpeg builds a new graph for each new format or size.
twin_the_first_frame_outlasts_the_graph() {
    ff -lavfi "$(moving gray 0 0)" 1.pgm
    ff -lavfi "$(moving gray 2 1),scale,format=rgb24" 2.ppm
    ff -lavfi "$(size=80x64 moving gray 3 1)" 3.pgm
    cat 1.pgm 2.ppm >format.pnm
    cat 1.pgm 3.pgm >size.pnm
    set -- ff ${twin:+-init_hw_device cuda} -f pgm_pipe -i
    "$@" format.pnm -vf "$(around gray register=stats_file=-)" -f null - | columns frame dx dy | within 0.02 '0 0 0|1 2 1'
    "$@" size.pnm -vf "$(around gray match=x=30:y=20:w=21:h=15:stats_file=-)" -f null - | columns frame x y | within 0 '0 40 27|1 43 28'
    refused 'reference is 96x64, but the video here is 80x64' "$@" size.pnm -vf "$(around gray register)" -f null -
}

twin_match_follows_a_box_between_pixels() {
    rows "$(frames=3 moving gray16le '3.3*N' '-1.6*N' 200)" match=x=30:y=20:w=24:h=16 x y | within 0.06 '41.5 27.5|44.8 25.9|48.1 24.3'
    same "$(rows "$(moving nv12 0 0)" match=x=31:y=21:w=9:h=7 id x y area x1 y1 x2 y2 score)" '0 35.0000 24.0000 63 31 21 39 27 1.0000'
}

# The covariance of 0 1 0 0 with 0 2 1 0 is 1.25, and their squares about the means are 0.75 and 2.75.
twin_a_score_is_a_correlation() {
    ff -lavfi "$(paint 4x1 gray "$(dot 1 0 100)")" template.png
    same "$(rows "$(paint 4x1 gray "7+$(dot 1 0 20)+$(dot 2 0 10)")" match=template.png score)" 0.8704
}

# Three copies of one cross, each of another contrast, pass one another in lanes.
twin_match_keeps_several_ids() {
    local cross='lt(abs(ld(0)),6)*lt(abs(ld(1)),6)*(lt(abs(ld(0)),2)+lt(abs(ld(1)),1))' lanes
    ff -lavfi "$(paint 15x15 gray "st(0,X-7);st(1,Y-7);100*$cross")" cross.png
    lanes=$(frames=3 paint 96x64 gray "st(2,floor(Y/21));st(0,X-20-20*ld(2)-7*N*(1-ld(2)));st(1,mod(Y,21)-10);30+(20+30*ld(2))*$cross")
    same "$(rows "$lanes" match=cross.png:max_matches=9:min_score=0.9:track=1 id y | rounded | tr '|' '\n' | sort -u | wc -l)" 3
    same "$(rows "$lanes" match=cross.png:max_matches=9:min_score=0.9:grid=1x3:roi_x=50 region x y | rounded)" '3 60 52|3 53 52'
    run "$lanes" 'match=cross.png:roi_h=20,follow=15:15,match=cross.png:stats_file=-' -f null - | columns x y | within 0 '7 7|7 7|7 7'
}

# The texture is twice as fine here, so that a window holds many grains, as it would tracers.
twin_piv_measures_a_shear() {
    rows "$(frames=2 paint 96x64 gray "128+100*$(texture '2*X-N*(Y-31.5)/8' '2*Y')")" piv=16 x y u v valid | tr '|' '\n' | awk '$1 == 47.5 && $2 > 8 && $2 < 50' | xargs |
        within 0.1 '47.5 15.5 -1 0 1|47.5 23.5 -0.5 0 1|47.5 31.5 0 0 1|47.5 39.5 0.5 0 1|47.5 47.5 1 0 1'
}

twin_piv_takes_neighbours_or_pairs() {
    local source one=roi_x=32:roi_y=16:roi_w=32:roi_h=32
    source=$(frames=4 moving gray16le 'N*N/2' 0 100)
    rows "$source" "piv=32:$one" frame u | within 0.05 '1 0.5|2 1.5|3 2.5'
    rows "$source" "piv=32:pairs=1:$one" frame u | within 0.05 '1 0.5|3 2.5'
}

twin_piv_trusts_neither_noise_nor_a_flat_window() {
    same "$(rows "$(frames=2 paint 64x64 gray '255*random(0)')" piv=16 valid | tr '|' ' ' | census)" 49x0
    same "$(rows "$(frames=2 paint 16x16 gray 9)" piv=16 u v score valid)" '  0.0000 0'
}

# The arrow goes from the window's centre, at (15.5, 15.5), to eight pixels right of it.
twin_arrows_are_drawn_and_move_with_a_crop() {
    local source graph='piv=32,lut=0,drawmarks=arrows:arrow_scale=4:color=white,centroid=100'
    source=$(size=32x32 frames=2 moving gray '2*N' 0)
    rows "$source" "$graph" found x1 x2 | cut -d'|' -f2 | within 1 '1 16 24'
    rows "$source" "${graph/lut=0/lut=0,follow=24:24}" found x1 x2 | cut -d'|' -f2 | within 1 '1 12 20'
    refused 'register.*may have moved the picture' run "$source" centroid,register,drawmarks -f null -
}

twin_every_medium_has_the_results() {
    local source
    source=$(size=32x32 frames=2 moving gray 0 0)
    run "$source" register=model=rigid:stats_file=a.csv,piv=32:grid=1x1:stats_file=b.csv,match=w=9:h=9:stats_file=c.csv,metadata=print:file=keys -f null -
    same "$(head -qn 1 a.csv b.csv c.csv | xargs)" "frame,pts_time,found,dx,dy,score,m11,m12,m21,m22 frame,pts_time,x,y,u,v,score,valid,region $(
    )frame,pts_time,id,x,y,area,mass,x1,y1,x2,y2,angle,major,minor,score"
    same "$(grep -E 'found|m11|count' keys | tail -n 4 | sort | xargs)" 'lavfi.blobs.count=1 lavfi.piv.count=1 lavfi.register.found=1 lavfi.register.m11=1.00000000'
    # Each is known for earlier results, and so is written over.
    for _ in 1 2; do
        run "$source" register=stats_file=a.json,piv=32:stats_file=b.json,register=stats_file=a.csv,piv=32:stats_file=b.csv,match=w=9:h=9:stats_file=c.csv -f null -
    done
    same "$(tail -n 1 a.json)" '{"frame":1,"pts_time":0.040000,"found":1,"dx":0.0000,"dy":0.0000,"score":1.0000}'
    same "$(cut -c1-66 b.json | xargs)" '{frame:0,pts_time:0.000000,vectors:[]} {frame:1,pts_time:0.040000,vectors:[{x:15.5000,y:15.5000'
}

twin_what_is_refused() {
    local pattern graph
    ff -lavfi "$(paint 96x64 gray 90)" flat.png
    ff -lavfi "$(size=100x20 moving gray 0 0)" wide.png
    while IFS=@ read -r pattern graph; do
        refused "$pattern" run "$(moving gray 0 0)" "$graph" -f null -
    done <<'END'
template is flat.*level 90@match=flat.png
template is flat@lut=5,match=w=9:h=9
template is 100x20, which is larger than the 96x64 picture@match=wide.png
template of 20x20 at .90, 0. reaches outside@match=x=90:w=20:h=20
limit is 256 pixels a side@warp=w=300:h=300,match=w=257:h=9
Give either template@match
Give either template@match=flat.png:w=9:h=9
region is so near the edge@match=w=30:h=30:roi_w=5
'wide.png' is 100x20, but the video here is 96x64@register=wide.png
'flat.png' is flat@register=flat.png
window: 128 pixels do not fit in the 96x64@piv=128
END
}

twin_corners_of_a_square() {
    same "$(rows "$(paint 32x24 gray '200*between(X,8,19)*between(Y,6,15)')" corners=9 id x y)" '0 19.0000 15.0000|1 8.0000 15.0000|2 19.0000 6.0000|3 8.0000 6.0000'
    same "$(run "$(paint 32x24 gray '200*gt(X,9)')" corners=stats_file=- -f null -)" frame,pts_time,id,x,y,strength
}

# Frame 3 shows something else, so its corners are new.
twin_corners_are_followed_until_they_are_lost() {
    local source
    source=$(frames=4 paint 96x64 gray "128+100*if(eq(N,3),$(texture 2*Y 2*X),$(texture X-2.25*N Y+1.5*N))")
    run "$source" corners=3:track=1:roi_x=20:roi_y=20:roi_w=56:roi_h=30:window=15:stats_file=rows.csv -f null -
    awk -F, 'NR > 1 && $1 == 0 { x[$3] = $4; y[$3] = $5 }
        NR > 1 && $3 in x { seen[$1]++; wrong += ($4 - x[$3] - 2.25 * $1) ^ 2 + ($5 - y[$3] + 1.5 * $1) ^ 2 > 0.1 ^ 2 }
        END { exit wrong || seen[2] < 2 || seen[3] || NR != 13 }' rows.csv
}

test_no_id_of_a_corner_comes_again_after_a_change_of_size() {
    local size
    for size in 32x24 48x32; do
        ff -lavfi "$(frames=2 paint $size gray '200*between(X,8,19)*between(Y,6,15)')" -c:v pgm -f image2pipe -
    done >both.pgm
    same "$(ff -f pgm_pipe -i both.pgm -vf corners=2:track=1:window=7:stats_file=- -f null - | columns id | tr '|' ' ')" '0 1 0 1 2 3 2 3'
}
