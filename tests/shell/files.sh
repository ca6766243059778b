# shellcheck shell=bash disable=SC2154
# SPDX-License-Identifier: LGPL-2.1-or-later
# Files as people have them, and what decoders give.

# clip FILE SIZE LUMA [ENCODER OPTION...]
clip() {
    needs encoder libx264
    ff -lavfi "$(paint "$2" yuv420p "$3" 128 128)${repeat-}" -c:v libx264 -qp 1 "${@:4}" "$1"
}

twin_pool_padding_is_not_picture() {
    needs_real_gpu NVDEC
    repeat=,loop=2:1 clip flat.mp4 1920x1080 200
    same "$(decode flat.mp4 erode=5,centroid=199:weight=excess:stats_file=- -f null - | columns area mass x y | tr '|' '\n' | uniq)" '2073600 2073600 959.5000 539.5000'
    same "$(decode flat.mp4 "erode=5${twin:+,hwdownload,format=nv12},extractplanes=y" -frames 1 -f rawvideo - | tr '\310' x | tee luma | tr -d x | wc -c) $(wc -c <luma)" '0 2073600'
}

twin_decoder_surfaces_are_not_held() {
    needs_real_gpu NVDEC
    needs encoder libx264
    ff -lavfi testsrc2=s=320x240:d=12 -c:v libx264 -preset veryfast -bf 3 in.mp4
    local graph='centroid=stats_file=rows.csv,blobs,split[a][b];[b]scalespace=1|2:mode=dog,gaussian,separable,dilate,erode,morphology,background,binarize,blobs[m];[a][m]copymarks,drawmarks,follow'
    decoder_flags='-hwaccel_flags +unsafe_output' decode in.mp4 "$graph${twin:+,hwdownload,format=nv12},format=yuv420p" -f framecrc got
    same "$(grep -c '^0,' got) $(wc -l <rows.csv)" '300 301'
    twin='' decode in.mp4 "$graph" -f framecrc want
    cmp got want
}

twin_size_changes_in_mid_stream() {
    frames=10 clip small.h264 320x240 "$(dot 100 50 255)"
    frames=10 clip large.h264 640x480 "$(dot 600 400 255)"
    cat small.h264 large.h264 small.h264 >all.h264
    decode all.h264 dilate,centroid=stats_file=rows.csv -noautoscale -f null -
    decode all.h264 dilate,centroid=stats_file=deep.csv:async_depth=4 -noautoscale -f null -
    cmp rows.csv deep.csv
    same "$(columns frame <rows.csv)" "$(seq -s'|' 0 29)"
    same "$(columns x y <rows.csv | tr '|' '\n' | uniq -c | xargs)" '10 100.0000 50.0000 10 600.0000 400.0000 10 100.0000 50.0000'
}

test_the_encoder_does_not_change_the_measurement() {
    local file graph
    for file in gray16be.png rgb24.png rgb48be.png ya8.png yuvj420p.jpg pal8.png yuyv422.nut; do
        ff -lavfi testsrc2=s=64x48:d=0.04 -pix_fmt "${file%.*}" -c:v "$(sed 's/.*\.//;s/jpg/mjpeg/;s/nut/rawvideo/' <<<$file)" $file
        graph=gaussian,centroid=weight=intensity:stats_file=-
        [[ $file != pal8* && $file != yuyv* ]] || graph=${graph#*,}
        same "$(ff -i $file -vf "$graph" -c:v mpeg4 out.avi)" "$(ff -i $file -vf "$graph" -f null -)"
    done
}

test_nor_does_it_through_a_scaler() {
    local file graph output
    ff -lavfi "$(paint 64x48 yuv420p '176+X/3' 100 150)" floor.y4m
    ff -lavfi testsrc2=s=64x48:d=0.04 -pix_fmt pal8 -c:v png palette.avi
    ff -lavfi "$(paint 64x48 gray16 X*1000+Y)" -f rawvideo bayer.raw
    ff -f rawvideo -pixel_format bayer_rggb16le -video_size 64x48 -i bayer.raw -c copy bayer.nut
    while read -r file graph; do
        ff -i "$file" -vf "$graph:weight=intensity:stats_file=want" -f null -
        for output in out.jpg out.png out.avi; do
            ff -i "$file" -vf "$graph:weight=intensity:stats_file=got" -update 1 $output
            cmp want got || fail "$file to $output"
        done
    done <<END
floor.y4m scale=32:24,centroid=190:invert=1
floor.y4m scale=32:24,format=yuv420p,dilate,blobs=190,centroid=190
palette.avi gaussian=1.5,centroid=120
bayer.nut gaussian=1.5,centroid=40000
bayer.nut centroid=40000
END
    ff -v info -i floor.y4m -vf scale=32:24,centroid -update 1 out.jpg 2>&1 | grep 'Measuring yuv420p.*limited range'
}

# The floor is at 176 and above in limited range, so any other range changes what passes.
twin_nor_does_it_through_a_split() {
    local before graph output measure=${twin:+upload_cuda,}centroid$twin=190:invert=1:weight=intensity:stats_file=got
    ff -lavfi "$(paint 64x48 yuv420p '176+X/3' 100 150)" floor.y4m
    ff -i floor.y4m -vf scale=32:24,format=yuv420p:color_ranges=tv,centroid=190:invert=1:weight=intensity:stats_file=want -f null -
    for output in out.jpg out.png out.avi; do
        for before in scale=32:24 scale=32:24,null,dilate=1 scale=32:24,convert; do
            for graph in "split[a][b];[a]$measure,nullsink;[b]null" "split[a][b];[b]null[c];[a]${measure}[m];[c][m]copymarks" "$measure${twin:+,download_cuda}"; do
                rm -f got
                ff -i floor.y4m -vf "$before,$graph" -update 1 $output
                cmp want got || fail "$before,$graph to $output"
            done
        done
        ff -lavfi "decode$twin=floor.y4m,$(spell convert=yuv444p,centroid=190:invert=1:stats_file=got)${twin:+,download_cuda}" -update 1 $output
        same "$(columns area <got)" $((45 * 48))
    done
    # Written in this order, the fork is not known until it is too late.
    refused 'Another branch of split would decide which pixel format scale gives' ff -i floor.y4m -lavfi "[a]$measure,nullsink;[0]scale=32:24,split[a][b];[b]null" out.png
}

# All of the picture lies in the low byte.
test_bayer_keeps_its_sixteen_bits() {
    local graph
    ff -lavfi "$(paint 16x16 gray16 200)" -f rawvideo bayer.raw
    for graph in convert=gray16 gaussian,convert=gray16 null,dilate,convert=gray16; do
        same "$(ff -f rawvideo -pixel_format bayer_rggb16le -video_size 16x16 -i bayer.raw -vf $graph -f rawvideo - | numbers u2 | census)" 256x200
    done
}

twin_image_sequences() {
    local kind format
    for kind in gray.png gray16be.png gray.pgm gray16be.pgm gray.tiff gray16le.tiff rgb24.png rgb24.tiff pal8.png; do
        format=$(sed 's/\..*//;s/16../16/;s/rgb24\|pal8/rgb0/' <<<$kind)
        ff -lavfi "$(frames=2 paint 31x21 gray "$(dot 5+N 7 255)")" -pix_fmt "${kind%.*}" "%d-$kind"
        if [ -n "$twin" ]; then
            ff -init_hw_device cuda -i "%d-$kind" -vf "format=$format,hwupload,centroid_cuda=stats_file=rows.csv" -f null -
        else
            ff -i "%d-$kind" -vf centroid=stats_file=rows.csv -f null -
        fi
        same "$kind $(columns x y area <rows.csv)" "$kind 5.0000 7.0000 1|6.0000 7.0000 1"
    done
}

twin_full_range_mjpeg() {
    needs_real_gpu NVDEC
    ff -lavfi "$(frames=2 paint 64x64 yuvj420p '255*lt(X,16)' 128 128)" -c:v mjpeg -q 1 in.avi
    same "$(decode in.avi centroid=250:stats_file=- -f null - | columns area x)" '1024 7.5000|1024 7.5000'
}

twin_interlaced_video() {
    needs_real_gpu NVDEC
    frames=4 clip in.mp4 64x64 '255*between(X,8,15)*between(Y,16,23)' -flags +ildct+ilme
    same "$(decode in.mp4 centroid=stats_file=- -f null - | columns area y | tr '|' '\n' | uniq -c | xargs)" '4 64 19.5000'
}

twin_odd_timestamps() {
    same "$(rows "$(frames=3 paint 4x4 gray 255)" setpts=N*N-1,centroid=127 pts_time)" '-0.040000|0.000000|0.120000'
    same "$(rows "$(frames=2 paint 4x4 gray 255)" 'setpts=nan,split[a][b];[b]blobs[m];[a][m]copymarks,centroid=127' frame pts_time area)" '0  16|1  16'
}

twin_vflip_before_a_filter() {
    same "$(rows "$(paint 33x21 nv12 "$(dot 5 2 255)"),vflip,format=nv12" gaussian=0.5,dilate,centroid=100 x y area)" '5.0000 18.0000 9'
}

gpu_every_format_of_a_cuda_frame() {
    local format source graph='gaussian=1.5,dilate=4,blobs=otsu:max_blobs=9,drawmarks,follow'
    for format in $(sed -n '/supported_formats\[\] = {/,/}/p' "$FFMPEG_TREE/libavutil/hwcontext_cuda.c" | grep -o 'FMT_[A-Z0-9]*' |
        sed 's/FMT_//;s/^0RGB32/bgr0/;s/^0BGR32/rgb0/;s/^RGB32/bgra/;s/^BGR32/rgba/;/VULKAN\|F32/d' | tr '[:upper:]' '[:lower:]'); do
        source=testsrc2=s=160x90:d=0.08,scale=67:45,format=$format
        same "$format $(run "$source" $graph -f md5 -)" "$format $(twin='' run "$source" $graph -f md5 -)"
    done
}

gpu_hwupload_cuda_keeps_gray() {
    same "$(ff -lavfi "$(paint 4x4 gray16 40000),hwupload_cuda,centroid_cuda=weight=intensity:stats_file=-" -f null - | columns mass)" 640000
}

twin_an_odd_size_is_not_scaled() {
    needs_real_gpu NVDEC
    decode "$PROJECT/tests/data/odd-vp9.mkv" "null${twin:+,download_cuda},format=yuv420p" -f framecrc got
    ff -i "$PROJECT/tests/data/odd-vp9.mkv" -f framecrc want
    grep 'dimensions 0: 321x241' got
    cmp want got
}

# NVDEC would give garbage, so the frames come from software, and need an upload.
gpu_monochrome_h264() {
    needs_real_gpu NVDEC
    clip mono.mp4 320x240 '200-150*between(X,50,69)*between(Y,70,89)' -pix_fmt gray
    same "$(decode mono.mp4 upload_cuda,centroid=100:invert=1:stats_file=- -f null - 2>/dev/null | columns x y area)" '59.5000 79.5000 400'
    decode mono.mp4 centroid -f null - 2>said && return 1
    grep 'upload_cuda.*decode_cuda.*NVDEC refuses' said
}

test_a_rotation_that_hwaccel_leaves_out() {
    clip plain.mp4 64x48 100
    ff -display_rotation 90 -i plain.mp4 -c copy rotated.mp4
    # The lavfi device gives ffmpeg CUDA frames, as -hwaccel does.
    refused 'not upright.*decode_cuda' on_any_gpu ff -f lavfi -i decode_cuda=rotated.mp4:autorotate=0 -vf centroid_cuda -f null -
    on_any_gpu ff -noautorotate -i rotated.mp4 -vf upload_cuda,centroid_cuda -f null -
    on_any_gpu ff -i rotated.mp4 -vf upload_cuda,centroid_cuda -f null -
    on_any_gpu ff -lavfi decode_cuda=rotated.mp4:autorotate=0,centroid_cuda -f null -
}

gpu_a_rotation_behind_nvdec() {
    needs_real_gpu NVDEC
    clip plain.mp4 64x48 100
    ff -display_rotation 90 -i plain.mp4 -c copy rotated.mp4
    refused 'not upright.*decode_cuda' decode rotated.mp4 gaussian,centroid -f null -
    decoder_flags='-display_rotation 0' decode rotated.mp4 gaussian,centroid -f null -
}

gpu_nvdec_drops_no_chroma() {
    needs_real_gpu NVDEC
    ff -lavfi testsrc2=s=320x240:d=0.2 -pix_fmt yuvj422p -c:v mjpeg in.avi
    refused 'NVDEC.*decoder=auto' ff -lavfi decode_cuda=in.avi:decoder=gpu -f null -
    same "$(ff -lavfi decode_cuda=in.avi,download_cuda -f md5 -)" "$(ff -i in.avi -f md5 -)"
}
