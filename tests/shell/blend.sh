# shellcheck shell=bash disable=SC2154
# SPDX-License-Identifier: LGPL-2.1-or-later
# blend_cuda against FFmpeg's blend, and what any filter of two inputs must do.

# blend_of TOP BOTTOM OPTIONS OUTPUT...: each source ends with its format.
blend_of() {
    ff ${twin:+-init_hw_device cuda} \
        -lavfi "$1${twin:+,hwupload}[a];$2${twin:+,hwupload}[b];[a][b]blend$twin=$3${twin:+,hwdownload,format=${1##*format=}}" "${@:4}"
}

# At 8 bits these two meet in every pair of levels.
across() {
    paint 256x256 "$1" "X*$2" "X*2*$2" "Y*$2"
}

down() {
    paint 256x256 "$1" "Y*$2" "Y*2*$2" "(255-X)*$2"
}

# like_stock FORMAT STEP MODE...
like_stock() {
    local mode opacity graph=()
    for mode in "${@:3}"; do
        for opacity in 1 0.3; do
            graph=("$(across "$1" "$2")" "$(down "$1" "$2")" "all_mode=$mode:all_opacity=$opacity" -f md5 -)
            same "$1 $mode $opacity $(blend_of "${graph[@]}")" "$1 $mode $opacity $(twin='' blend_of "${graph[@]}")"
        done
    done
}

gpu_every_mode_gives_the_bytes_of_stock_blend() {
    local modes=(normal addition subtract difference average darken lighten grainextract and or xor)
    like_stock yuv420p 1 "${modes[@]}" multiply divide screen
    like_stock gray16 257 "${modes[@]}" multiply divide screen
    like_stock gray10 4 multiply divide screen
}

# 60000 * 50000 / 65535 = 45777.07, 65535 * 50000 / 60000 = 54612.5, and 5535 * 15535 / 65535 = 1312.06.
gpu_products_do_not_overflow_at_16_bits() {
    local mode got=()
    for mode in multiply divide screen; do
        got+=("$(blend_of "$(paint 1x1 gray16 50000)" "$(paint 1x1 gray16 60000)" all_mode=$mode -f rawvideo - | numbers u2)")
    done
    same "${got[*]}" '45777 54612 64223'
}

# paired: inputs of different rates, starts and lengths, under each way of pairing them.
paired() {
    local options top bottom
    top="nullsrc=s=4x2:r=25:d=0.4,geq=lum=10*N:cb=0:cr=0,scale,format=gray"
    bottom="nullsrc=s=4x2:r=10:d=0.2,setpts=PTS+1,geq=lum=N+1:cb=0:cr=0,scale,format=gray"
    for options in shortest=0 shortest=1 repeatlast=0 eof_action=pass ts_sync_mode=nearest 'enable=gte(n\,5)'; do
        blend_of "$top" "$bottom" "all_mode=addition:$options" -fps_mode passthrough -f framecrc -
    done
}

gpu_frames_pair_as_in_stock_blend() {
    same "$(paired)" "$(twin='' paired)"
}

gpu_a_command_changes_the_mode() {
    local source="color=s=2x2:r=25:d=0.08,sendcmd=c=0.04 blend_cuda all_mode subtract,geq=lum=70:cb=0:cr=0,scale=in_range=pc,format=gray"
    same "$(blend_of "$source" "$(paint 2x2 gray 20)" all_mode=addition -f rawvideo - | numbers u1)" '90 90 90 90 50 50 50 50'
}

test_inputs_and_options_that_are_refused() {
    local twin=_cuda gray=color=s=32x32:d=0.04,format=gray
    refused 'one format and size.*gray 32x32 and gray 32x16' on_stand_in blend_of $gray ${gray/32x32/32x16} difference -f null -
    refused 'one format and size.*gray 32x32 and nv12 32x32' on_stand_in blend_of $gray ${gray/gray/nv12} difference -f null -
    refused 'all_expr: expressions are not supported' on_stand_in blend_of $gray $gray all_expr=A -f null -
    refused hardlight on_stand_in blend_of $gray $gray all_mode=hardlight -f null -
    refused 'all_mode: 9 is not supported' on_stand_in blend_of $gray $gray all_mode=9 -f null -
    refused 'different CUDA devices.*-init_hw_device' on_stand_in ff -lavfi "$gray,hwupload_cuda[a];$gray,hwupload_cuda=1[b];[a][b]blend_cuda" -f null -
    refused 'software frames.*twin, blend\.' on_stand_in ff -init_hw_device cuda -lavfi "$gray,hwupload[a];${gray}[b];[a][b]blend_cuda" -f null -
}
