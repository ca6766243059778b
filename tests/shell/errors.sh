# shellcheck shell=bash disable=SC2154
# SPDX-License-Identifier: LGPL-2.1-or-later
# Bad input ends the run, and the first line says why.

twin_bad_options() {
    local pattern graph
    while IFS=$'\t' read -r pattern graph; do
        refused "$pattern" run color=s=32x32:d=0.04,format=nv12 "$graph" -f null -
    done <<END
mask: empty	dilate=mask=000|000
mask: row 2 has 2.*same length	dilate=mask=010|11|010
mask: row 1 holds '2'.*0 and 1	erode=mask=020
mask: too large.*255	erode=mask=$(printf '1%.0s' {1..256})
mask: a mask has its own size	dilate=5:mask=111
anchor_x: 3 is outside.*0 to 2	dilate=3:anchor_x=3
anchor_y: 1 is outside.*0 to 0	separable=1|1:anchor_y=1
size: '256'.*1 to 255	dilate=256
mode: 5 is not the name of a mode.*size=5	morphology=5
rate: -0.5 is not from 0 to 1	background=-0.5
size: 4x4 has an even side	morphology=size=4:shape=disk
iterations.*1 - 255	dilate=iterations=256
row: 'nan' is not a finite	separable=1 nan
column: '1e999' is not a finite	separable=column=1e999
row: '' is not	separable=1||2
row: too many.*255	separable=$(printf '1|%.0s' {1..256})
gain is 1e.12.*at most	separable=1e6:column=1e6
row: '0,5' holds a comma	separable=row='0,5 0,5'
threshold: '10,6' holds a comma	centroid=threshold='10,6'
1,5	gaussian=sigma='1,5'
No such filter: '5'	gaussian=1,5
sigma.*0 - 256	gaussian=257
nan	gaussian=nan
size: 4 is not an odd	gaussian=size=4
sigmas: too many.*8	scalespace=1 2 3 4 5 6 7 8 9
sigmas: empty	scalespace
window: 4 is not an odd	binarize=window=4
threshold: 512 is not a level of this 8-bit	blobs=512
outside the 32x32	centroid=roi_x=32
connectivity: 6 is not 4 or 8	blobs=connectivity=6
max_area: 5 is below min_area	blobs=min_area=9:max_area=5
64x16 does not fit	follow=w=64
END
}

twin_bad_pictures() {
    refused 'grayf32le is not supported.*convert(_cuda)?=gray16' run "$(paint 8x8 grayf32 0)" canny -f null -
    refused '16385x1.*1 to 16384' run "$(paint 16385x1 gray 0)" gaussian -f null -
}

test_the_wrong_kind_of_frame() {
    needs filter gaussian_cuda
    refused 'software frames.*upload_cuda.*twin, gaussian\.' ff -lavfi color=d=0.04,gaussian_cuda -f null -
    refused 'CUDA frames. Use dilate_cuda' on_stand_in ff -init_hw_device cuda -lavfi color=d=0.04,hwupload,dilate -f null -
}

test_kernels_that_will_not_load() {
    local command=(on_stand_in ff -init_hw_device cuda -lavfi 'color=d=0.04,hwupload,centroid_cuda' -f null -)
    LFV_STAND_IN=o refused 'capability 3.5.*CUDA 12.0.*too old.*--with-kernels=clang' "${command[@]}"
    LFV_STAND_IN=d refused 'capability 9.0.*CUDA 12.0.*Update the driver' "${command[@]}"
}

# A frame takes one upload, two launches and one wait. Those before the failure keep their rows.
test_a_failing_gpu_ends_the_run() {
    local call rows depth
    while read -r call rows; do
        for depth in 1 4; do
            LFV_STAND_IN_FAIL=$call refused "${call%%[_:]*}.*simulated failure" on_stand_in ff -init_hw_device cuda \
                -lavfi color=s=32x32:d=4,format=gray,hwupload,dilate_cuda,centroid_cuda=stats_file=rows.csv:async_depth=$depth -f null -
            same "$call $depth $(tail -n +2 rows.csv | wc -l)" "$call $depth $rows"
        done
    done <<END
cuMemcpy2DAsync_v2:11 10
cuLaunchKernel:21 10
cuLaunchKernel:22 10
cuLaunchKernel:23 11
cuEventRecord:11 10
cuEventSynchronize:11 10
END
}

twin_stats_files_that_cannot_be_written() {
    local source=color=s=32x32:d=40,format=gray
    refused "cannot open 'no/such.csv': No such file" run $source centroid=stats_file=no/such.csv -f null -
    refused "cannot write to '/dev/full': No space" run $source centroid=stats_file=/dev/full -f null -
    refused "another filter is writing to './a.csv'" run $source centroid=stats_file=a.csv,blobs=stats_file=./a.csv -f null -
    refused "another filter is writing to '-'" run $source centroid=stats_file=-,centroid=stats_file=- -f null -
}

test_a_stats_file_destroys_nothing() {
    ff -lavfi color=white:s=32x32:d=0.08 in.y4m
    ff -i in.y4m other.avi
    cksum in.y4m other.avi >before
    ln -s in.y4m link.csv
    refused "'in.y4m' is an input" ff -i in.y4m -vf centroid=stats_file=in.y4m -f null -
    refused "'link.csv' is an input" ff -lavfi decode=in.y4m,blobs=stats_file=link.csv -f null -
    refused "'other.avi' holds something other than earlier results" ff -i in.y4m -vf centroid=stats_file=other.avi -f null -
    refused "'out.avi' is an output" ff -i in.y4m -vf centroid=stats_file=out.avi out.avi
    cksum in.y4m other.avi | cmp before
    echo earlier >log
    ff -i in.y4m -vf centroid=stats_file=/dev/stdout -f null - >>log
    same "$(cut -d, -f1 log | xargs)" 'earlier frame 0 1'
}

test_results_replace_nothing_but_results() {
    local option file source=color=s=4x2:d=0.08,format=gray
    run $source centroid=stats_file=rows.csv:summary_file=sums.csv -f null -
    echo 'Mouse 7 limps.' >notes.txt
    printf 'mouse,grams\n7,24.5\n' >weights.csv
    printf 'P5\n4 2\n255\nAAAAAAAA' >empty.pgm
    echo '{"frame":3,"note":"blurred"}' >notes.jsonl
    # Tables that a user has made from results.
    cut -d, -f1,2,4,5 rows.csv >fewer.csv
    sed 's/$/,behaviour/' rows.csv >more.csv
    sed 's/$/,sex/' sums.csv >groups.csv
    sed 's/$/\r/' rows.csv >spreadsheet.csv
    cksum ./*.* >before
    for option in stats_file=rows.csv:summary_file summary_file=sums.csv:stats_file; do
        for file in notes.txt weights.csv empty.pgm notes.jsonl fewer.csv more.csv groups.csv spreadsheet.csv; do
            refused "${option#*:}: '$file' holds something other" run $source "background=file=empty.pgm,blobs=$option=$file" -f null -
        done
    done
    cksum ./*.* | cmp before
    touch nothing.csv
    run $source centroid=stats_file=nothing.csv -f null -
    cmp rows.csv nothing.csv
}

twin_a_run_without_frames_leaves_a_header() {
    run color=s=32x32:d=0.08,format=gray centroid=stats_file=rows.csv -f null -
    head -n 1 rows.csv >header
    run color=s=32x32:d=0.08,trim=start=5,format=gray centroid=stats_file=rows.csv -f null -
    cmp header rows.csv
    run color=s=32x32:d=0.08,format=gray blobs=stats_file=rows.csv -f null -
    ff -lavfi color=s=32x32:d=0.08 in.y4m
    ff -ss 9 -i in.y4m -vf centroid=stats_file=rows.csv -f null -
    cmp header rows.csv
}

# Only whole rows, numbered from 0.
whole_rows() {
    same "$(tail -c 1 "$1" | od -An -c | xargs)" n
    awk -F, 'NF != 17 || (NR > 1 && $1 != NR - 2) { exit 1 } END { exit NR < 4 }' "$1"
}

test_a_disk_that_fills_in_mid_row() {
    (
        trap '' XFSZ
        ulimit -f 2
        refused 'cannot write.*too large' ff -lavfi color=white:s=32x32:d=40,centroid=stats_file=rows.csv -f null -
    )
    whole_rows rows.csv
}

twin_rows_can_be_followed_and_survive_a_signal() {
    local signal
    for signal in INT TERM; do
        rm -f rows.csv
        ffmpeg -nostdin -v error ${twin:+-init_hw_device cuda} -lavfi "color=white:s=32x32:r=200:d=60,realtime,$(around gray centroid=stats_file=rows.csv)" -f null - &
        for _ in {1..600}; do
            [ ! -f rows.csv ] || [ "$(wc -l <rows.csv)" -lt 5 ] || break
            sleep 0.05
        done
        kill -$signal $!
        wait $! || true
        whole_rows rows.csv
    done
}
