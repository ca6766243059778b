# shellcheck shell=bash disable=SC2154
# SPDX-License-Identifier: LGPL-2.1-or-later
# What the quickstart chooses, and what its FFmpeg can open.

# chosen TOOLKIT DRIVER CAPABILITY...: on a machine that reports these.
chosen() {
    mkdir -p bin
    printf '#!/bin/sh\necho "Cuda compilation tools, release %s, V%s.1"\n' "$1" "$1" >bin/nvcc
    # shellcheck disable=SC2016 # for that script
    printf '#!/bin/sh\n[ -z "$1" ] && echo "| Driver Version: 535.54  CUDA Version: %s |" || printf "%%s\\n" %s\n' "$2" "${*:3}" >bin/nvidia-smi
    chmod +x bin/*
    PATH=$PWD/bin:$PATH "$PROJECT/build-aux/choose-compiler"
}

test_the_compiler_suits_the_driver_and_the_gpus() {
    same "$(chosen 13.0 13.0 9.0) $(chosen 12.4 12.10 12.0 7.5) $(chosen 12.0 N/A)" 'nvcc nvcc nvcc'
    same "$(chosen 11.5 12.2 8.6) $(chosen 13.0 12.8 8.6) $(chosen 13.0 13.0 8.6 6.1)" 'clang clang clang'
}

test_the_formats_that_labs_have() {
    local name
    ffmpeg -version | grep -e --enable-demuxers >/dev/null || skip 'this is not the FFmpeg of the quickstart'
    for name in asf mpeg ser fits cine rtsp; do
        ffmpeg -hide_banner -demuxers | grep -w $name
    done
    for name in wmv3 huffyuv vp8 fits mpeg1video libdav1d; do
        ffmpeg -hide_banner -decoders | grep -w $name
    done
    # A SER file: its header of 178 bytes says gray, 2x1, 8 bits and one frame.
    { printf 'LUCAM-RECORDER\0\0\0\0\0\0\0\0\0\0\0\0\2\0\0\0\1\0\0\0\10\0\0\0\1\0\0\0' && head -c 136 /dev/zero && printf '\7\310'; } >in.ser
    same "$(ff -lavfi decode=in.ser -f rawvideo - | numbers u1)" '7 200'
}
