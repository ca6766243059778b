# shellcheck shell=bash disable=SC2154
# SPDX-License-Identifier: LGPL-2.1-or-later
# A background from a file.

# clip FILE FRAMES LUMA OPTION...
clip() {
    ff -lavfi "$(frames=$2 paint 64x16 yuv420p "$3" 128 128)" "${@:4}" "$1"
}

# start_of OPTIONS: the estimate, as its distance from black.
start_of() {
    samples "$(paint 64x16 yuv420p 0 128 128)" "background=$1" | cut -d' ' -f1
}

twin_the_first_frame_leaves_no_ghost() {
    clip in.mkv 5 '50+150*between(X-10*N,2,5)*between(Y,4,7)' -c:v ffv1
    same "$(run_file in.mkv yuv420p background=file=in.mkv,blobs=50:stats_file=- -f null - | columns frame x area)" \
        '0 3.5000 16|1 13.5000 16|2 23.5000 16|3 33.5000 16|4 43.5000 16'
    nothing "$(run_file in.mkv yuv420p background=file=in.mkv:sign=darker,blobs=0:stats_file=- -f null - | columns x)"
}

# The levels are 20, 22, 28, 38, 52 and 70.
twin_models() {
    clip in.mkv 6 '20+2*N*N' -c:v ffv1
    same "$(for model in median mean min max; do start_of file=in.mkv:model=$model; done | xargs)" '33 38 20 70'
}

twin_the_rate_is_0_unless_it_is_given() {
    clip in.mkv 1 20 -c:v ffv1
    same "$(samples "$(frames=2 paint 64x16 yuv420p 220)" background=file=in.mkv | cut -d' ' -f1,1537)" '200 200'
    same "$(samples "$(frames=2 paint 64x16 yuv420p 220)" background=file=in.mkv:rate=0.01 | cut -d' ' -f1,1537)" '200 198'
}

# The light falls to a half and rises to 1.5, while a patch has half the level of the floor under it.
twin_gain_undoes_a_change_of_light() {
    local source
    source=$(frames=3 paint 64x16 gray '(40+4*floor(X/2))*(1-0.5*eq(N,1)+0.5*eq(N,2))*(1-0.5*gt(N,0)*between(X,20,21))')
    same "$(rows "$source" background=0:gain=1,blobs=0:weight=intensity frame x area mass)" '1 20.5000 32 1280|2 20.5000 32 1280'
    same "$(rows "$source" background=0,centroid=0 area)" '0|1024|1024'
}

# Frame n has the level 20 + n. Of three stretches, the middles are frames 29, 89 and 149.
twin_samples_are_spread_over_the_video() {
    local file keyint want
    needs encoder libx264
    while read -r file keyint want; do
        clip "$file" 180 20+N -c:v libx264 -qp 1 -x264-params "keyint=$keyint:min-keyint=$keyint:scenecut=0:bframes=2"
        same "$(for model in min median max; do start_of "file=$file:samples=3:model=$model"; done | xargs)" "$want"
    done <<'END'
one-keyframe.mp4 999 20 109 169
short.ts 25 45 120 170
raw.h264 100 20 120 169
END
}

# White is 235 in this video, and 940 at 10 bits.
twin_a_picture_is_brought_to_the_levels_of_the_video() {
    local format
    for format in gray gray16be rgb24 rgba64be monob; do
        ff -lavfi color=white:s=64x16,format=rgb24,convert=rgb48 -frames 1 -pix_fmt $format white.png
        same "$format $(start_of file=white.png)" "$format 235"
    done
    # The lightest colour of swscale's palette is (252, 252, 255), and 16 + 252.3 * 219 / 255 = 232.7.
    ff -lavfi "$(paint 64x16 gray 255)" -pix_fmt pal8 palette.png
    same "$(start_of file=palette.png)" 233
    same "$(samples "$(paint 64x16 yuv420p10 0)" background=file=white.png u2 | cut -d' ' -f1)" 940
    clip limited.mkv 1 235 -c:v ffv1
    same "$(samples "$(paint 64x16 gray 0)" background=file=limited.mkv | cut -d' ' -f1)" 255
}

source_a_turned_video_is_its_own_background() {
    needs encoder libx264
    clip flat.mp4 3 16+3*X -c:v libx264
    ff -display_rotation 90 -i flat.mp4 -c copy in.mp4
    ff -lavfi "decode$kind=in.mp4,background$kind=file=in.mp4,centroid$kind=5:stats_file=rows" -f null -
    same "$(columns area <rows)" '0|0|0'
}

twin_files_that_cannot_serve() {
    clip in.mkv 9 '20+X*N/9' -c:v ffv1
    refused "file: 'in.mkv' is 64x16, but the video here is 9x8" samples "$(paint 9x8 gray 0)" background=file=in.mkv
    refused "Cannot open 'none.png'" start_of file=none.png
    refused 'is a pipe or a live stream' start_of file=/dev/fd/3 3< <(cat in.mkv)
    head -c $(($(stat -c %s in.mkv) * 3 / 4)) in.mkv >cut.mkv
    run "$(paint 64x16 yuv420p 0)" background=file=cut.mkv -v warning -f null - 2>&1 | grep 'Its first [1-8] frames are sampled'
}
