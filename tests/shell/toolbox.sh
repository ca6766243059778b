# shellcheck shell=bash disable=SC2154
# SPDX-License-Identifier: LGPL-2.1-or-later
# The filters whose twins are FFmpeg's own, against those twins, and where they differ on purpose.

# grain SIZE FORMAT: three frames of edges and noise.
grain() {
    echo "testsrc2=s=320x240:d=0.12,format=yuv444p,noise=alls=60:allf=t,scale=$1,format=$2"
}

# like_stock 'FORMAT...' GRAPH...: the same frames, timestamps and sizes, at an even size and an odd one.
like_stock() {
    local format size graph twin arguments
    for twin in '' _cuda; do
        arguments=()
        for format in $1; do
            for size in 98x66 301x45; do
                for graph in "${@:2}"; do
                    arguments+=(-lavfi "$(grain $size "$format"),$(around "$format" "$graph")")
                done
            done
        done
        # With AVX-512, FFmpeg's sobel turns negative results into 255.
        ff -cpuflags 0 ${twin:+-init_hw_device cuda} "${arguments[@]}" -f framecrc - | sort -s -n -k1,1 >"frames$twin"
    done
    diff frames frames_cuda
}

planar='gray gray12le gray16le yuv420p yuv422p10le'

gpu_median() {
    like_stock "$planar" median{,=2,=3:5,=9,=127} median=1:radiusV=4 median=2:percentile={0,0.1,0.7,1}
}

gpu_avgblur() {
    like_stock "$planar" avgblur{,=3,=4:6,=1024} avgblur=1:sizeY=9 avgblur=17:sizeY=2
}

gpu_convolution() {
    local seven='1 -2 3 9 3 -2 1'
    like_stock "$planar" convolution 'convolution=0 1 0 1 -4 1 0 1 0:0bias=128' 'convolution=1|2|3|4|5|6|7|8|9:1m=1 0 0 0 0 0 0 0 300:1rdiv=0.003' \
        "convolution=$seven $seven $seven 5 5 5 5:2m=$seven $seven $seven $seven $seven $seven $seven:0rdiv=0.017:2bias=0.4"
}

gpu_gradients() {
    like_stock "$planar" {sobel,prewitt,scharr}{,=1:0.37,=scale=3:delta=-20.5}
}

gpu_unsharp() {
    like_stock 'yuv420p yuva420p' unsharp unsharp=3:7:5:7:7:-2 unsharp=lx=13:ly=13:la=0.7:cx=23:cy=3:ca=1.3
    like_stock 'yuv420p10le yuv444p16le' unsharp=9:7:-0.45:3:5:-0.2 unsharp=13:13:2:23:3:1
}

gpu_lut() {
    like_stock "$planar yuva420p rgba bgra" lut lut=negval:negval:negval:negval 'lut=r=gammaval(0.5):g=gammaval709(2.2):b=val*3-200:a=maxval/2' \
        'lut=y=minval+w:u=h:v=val/3' 'lut=val*3-9'
}

gpu_maskedmerge() {
    like_stock "$planar" 'split=3[a][b][c];[b]vflip[d];[c]lut=val*7-400[e];[a][d][e]maskedmerge'{,=2,'=enable=n-1'}
}

gpu_crop() {
    like_stock 'gray yuv420p nv12 p010le bgr0' crop% crop%=41:33:7:5 crop%=41:33:6:5:exact=1 'crop%=iw/2:ih/2:iw*t*5:40-30*n' \
        'crop%=oh*a:ih/3:y=n*vsub*3:x=y+hsub' 'crop%=20:20:if(n-1\,9*n+4\,0/0)' \
        'sendcmd=c=0.04 crop% x 30,crop%=40:40'
}

# Unlike FFmpeg's: 60000 + 5 (60000 - 30000) is clipped, at 16 bits as at 10. Neither wraps round.
gpu_unsharp_and_lut_do_not_overflow() {
    same "$(samples "$(paint 5x1 gray16le '60000*mod(X,2)')" unsharp=3:3:5 u2)" '0 65535 0 65535 0'
    same "$(samples "$(paint 5x1 gray10le '1000*mod(X,2)')" unsharp=3:3:5 u2)" '0 1023 0 1023 0'
    same "$(samples "$(paint 30x30 gray16le 65000)" unsharp=23:23:5 u2 | census)" 900x65000
    same "$(samples "$(paint 2x1 gray X)" lut=val*1e20)" '0 255'
}

gpu_lut_takes_a_full_range_tag_for_yuvj() {
    same "$(ff -lavfi "$(grain 98x66 yuvj420p),upload_cuda,lut_cuda=negval,download_cuda" -f md5 -)" \
        "$(ff -lavfi "$(grain 98x66 yuvj420p),lut=negval" -f md5 -)"
}

# FFmpeg's own filters do not all survive such commands, so they get the option at the start.
gpu_commands() {
    local filter option value source
    source=$(grain 98x66 yuv420p)
    while read -r filter option value; do
        same "$(run "$source" "sendcmd=c=0.04 $filter% $option $value,$filter,trim=start_frame=1" -cpuflags 0 -f md5 -)" \
            "$(twin='' run "$source" "$filter=$option=$value,trim=start_frame=1" -cpuflags 0 -f md5 -)"
    done <<'END'
median radius 5
avgblur sizeX 5
convolution 0m 1|2|1|2|4|2|1|2|1
sobel scale 0.1
unsharp lx 9
lut y negval
END
}

gpu_crop_keeps_the_display_aspect_ratio() {
    run "$(paint 40x30 gray 0)" crop%=20:30:keep_aspect=1 -f framecrc - | grep -x '#sar 0: 2/1'
}

# merged: three inputs of different rates, starts and lengths.
merged() {
    local inputs='' times i=0
    for times in r=25:d=0.4 r=10:d=0.2,setpts=PTS+1 r=15:d=0.6; do
        inputs+="nullsrc=s=4x2:$times,geq=lum=N*20+$i*7:cb=0:cr=0,scale,format=gray${twin:+,hwupload}[$((i++))x];"
    done
    ff ${twin:+-init_hw_device cuda} -lavfi "${inputs}[0x][1x][2x]maskedmerge$twin${twin:+,download_cuda}" \
        -fps_mode passthrough -f framecrc -
}

gpu_frames_match_as_in_stock_maskedmerge() {
    same "$(merged)" "$(twin='' merged)"
}

# names FILTER: its options in order, each with its default.
names() {
    ffmpeg -hide_banner -h "filter=$1" | sed -En 's/^   ([^ ]+) +<.*\(default (.*)\)$/\1=\2/p' | grep -v ^timing
}

test_the_options_are_those_of_the_twins() {
    local filter
    needs filter median_cuda
    for filter in median avgblur convolution sobel prewitt scharr lut maskedmerge crop; do
        same "$(names ${filter}_cuda)" "$(names $filter | grep .)"
    done
    same "$(names unsharp_cuda | sort)" "$(names unsharp | sort | grep .)"
}

test_what_is_refused() {
    local twin=_cuda gray=color=s=32x32:d=0.08,format=gray pattern graph
    while IFS=@ read -r pattern graph; do
        refused "$pattern" on_stand_in run $gray "$graph" -f null -
    done <<'END'
0mode: only square.*separable_cuda@convolution=1 2 1:0mode=row
1m: a matrix has 9, 25 or 49 taps, not 4@convolution=1m=1 1 1 1
0m: taps must be whole.*0rdiv@convolution=0 0.5 0 0 1 0 0 0.5 0
0m: .*may add up to 8421504@convolution=9000000 0 0 0 0 0 0 0 0
chroma_msize_y: .*must be odd@unsharp=cy=4
c0: 'sqrt.val-9.' is not a number at the level 0@lut=sqrt(val-9)
w: '33' comes to 33, but must be from 1 to 32@crop%=33
h: 'oh' comes to nan@crop%=h=oh
Undefined constant.*left@crop%=8:8:left
one format and size.*32x32 and gray 8x8@split=3[a][b][c];[c]crop%=8:8[d];[a][b][d]maskedmerge
END
    on_stand_in run $gray 'sendcmd=c=0.04 crop% w 8,crop%=16:16' -f null - 2>&1 | grep 'cannot change the size'
    on_stand_in run $gray median=20 -v warning -f null - 2>&1 | grep 'shrunk to fit.*32x32'
}
