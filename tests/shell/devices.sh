# shellcheck shell=bash disable=SC2154
# SPDX-License-Identifier: LGPL-2.1-or-later
# cuda-find-fastest-device. tests/ranking.c has the order of devices that work.

simulated() {
    LFV_STAND_IN=$1 on_stand_in cuda-find-fastest-device --size 64x48 "${@:2}"
}

test_each_failure_has_its_reason() {
    needs filter gaussian_cuda
    simulated wbmo >table 2>log && fail 'it chose a device'
    grep -E '^ +0 +Stand-in 0 +GPU-a0a0a0a0-a0a0-a0a0-a0a0-a0a0a0a0a0a0 +0000:90:00.0 .*unusable: wrong result' table
    grep -E '^ +1 +Stand-in 1 .* 0000:8F:00.0 .*unusable: cuCtxCreate failed' table
    grep -E '^ +2 .*unusable: .*out of memory' table
    grep -E '^ +3 .*unusable: .*too old' table
    same "$(wc -l <table) $(wc -l <log)" '5 1'
    nothing "$(simulated wb --best 2>/dev/null)"
    same "$(simulated wb --json 2>/dev/null | grep -c '"usable": false')" 2
}

test_the_device_that_works_is_chosen() {
    same "$(simulated wbg --best)" 2
}

test_no_device() {
    local form
    for form in --best --json --format=p010; do
        simulated '' $form >out 2>log && fail 'it succeeded'
        same "$(wc -c <out) $(wc -l <log)" '0 1'
        grep 'no CUDA-capable device' log
    done
    CUDA_VISIBLE_DEVICES='' refused 'driver|device' cuda-find-fastest-device
}

test_arguments() {
    cuda-find-fastest-device --help | grep -- --best
    cuda-find-fastest-device --version | grep -E 'lavfi-vision\) [0-9]'
    refused "size: '0x5'" cuda-find-fastest-device --size 0x5
    refused "format: 'rgb24' is not one of.* nv12" cuda-find-fastest-device --format rgb24
    refused exclude cuda-find-fastest-device --best --json
}

gpu_ffmpeg_takes_the_answer() {
    local option
    needs_real_gpu NVDEC
    ff -lavfi testsrc2=d=0.2 -c:v mjpeg in.avi
    read -ra option < <(cuda-find-fastest-device --size 1280X720 --format p010le | tail -n 1)
    same "${option[0]}" -hwaccel_device
    ff -hwaccel cuda "${option[@]}" -hwaccel_output_format cuda -i in.avi -vf gaussian_cuda -f null -
    ff -hwaccel cuda -hwaccel_device "$(cuda-find-fastest-device --best)" -hwaccel_output_format cuda -i in.avi -vf gaussian_cuda -f null -
}
