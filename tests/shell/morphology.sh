# shellcheck shell=bash disable=SC2154
# SPDX-License-Identifier: LGPL-2.1-or-later
# Known answers for dilate, erode, morphology, binarize and background.

twin_iterations() {
    same "$(samples "$(paint 21x21 gray "$(dot 10 10 255)")" dilate=shape=cross:iterations=5 | census)" '380x0 61x255'
    same "$(samples "$(paint 21x21 gray "$(dot 10 10 255)")" dilate=iterations=5 | census)" '320x0 121x255'
}

twin_a_dot_dilates_into_the_mask_as_written() {
    same "$(samples "$(paint 3x3 gray "$(dot 1 1 1)")" 'dilate=mask=110|010|001')" '1 1 0 0 1 0 0 0 1'
    same "$(samples "$(paint 4x1 gray "$(dot 0 0 1)")" 'dilate=mask=1011:anchor_x=0')" '1 0 1 1'
}

twin_opening_moves_nothing() {
    local mode
    for mode in open close; do
        same "$(rows "$(paint 40x40 gray '255*between(X,10,19)*between(Y,12,21)')" "morphology=$mode:size=4x6:anchor_x=0,centroid=127" x y area)" '14.5000 16.5000 100'
    done
}

twin_equal_to_dilation_and_erosion() {
    local source=testsrc2=s=97x61:d=0.08,scale=97:61,format=yuv420p
    needs filter dilation
    same "$(run $source dilate -f md5 -)" "$(ff -lavfi $source,dilation -f md5 -)"
    same "$(run $source erode=shape=cross -f md5 -)" "$(ff -lavfi $source,erosion=coordinates=90 -f md5 -)"
}

twin_equal_to_morpho() {
    local format top_level mode source
    needs filter morpho
    for format in gray:255 gray16:65535; do
        top_level=${format#*:} format=${format%:*}
        source=testsrc2=s=98x62:d=0.04,scale,format=$format
        for mode in erode dilate open close gradient tophat blackhat; do
            same "$(run "$source" morphology=$mode:size=9:shape=disk -f md5 -)" \
                "$(ff -lavfi "${source}[a];$(paint 9x9 "$format" "$top_level*lte(hypot(X-4,Y-4),4)")[b];[a][b]morpho=$mode" -f md5 -)"
        done
    done
}

twin_thresholds() {
    local ramp
    ramp=$(paint 256x2 gray X)
    same "$(samples "$ramp" binarize=10.6 | census)" '22x0 490x255'
    same "$(samples "$ramp" binarize=10:upper=20 | census)" '492x0 20x255'
    same "$(samples "$ramp" binarize=255 | census)" 512x0
    same "$(samples "$(paint 2x2 p010 '400+200*X' 1 2)" binarize=otsu u2)" '0 65472 0 65472 32768 32768'
    same "$(samples "$(paint 5x1 gray "10*X+$(dot 1 0 4)")" binarize=window=3:offset=2)" '0 255 0 0 255'
}

twin_background_survives_a_command() {
    same "$(samples "$(frames=5 paint 1x1 gray '100+100*gt(N,0)')" "sendcmd='0.1 background$twin rate 1',background=0.5")" '0 100 50 25 0'
}

twin_options_as_people_type_them() {
    local source want text
    source=$(paint 16x16 gray 'mod(X*X*Y+X,251)')
    want=$(samples "$source" 'dilate=5x3,erode=mask=010|111|010,separable=1|-1|1,binarize=otsu')
    for text in 'dilate=5X3,erode=mask=010 111 010 ,separable=1  -1 +1|,binarize=OTSU' \
        'dilate= 5 x 3 ,erode=mask=0 1 0 | 1 1 1 | 0 1 0 |,separable= 1.0 | -1e0 | 1 ,binarize=threshold= otsu:'; do
        same "$(samples "$source" "$text")" "$want"
    done
}

twin_nan_never_wins() {
    local shape one='\0\0\200\77' nan='\0\0\300\177'
    # shellcheck disable=SC2059 # the bytes are escapes
    printf "$one$nan$nan$nan$nan$nan$nan$nan$one" >in.raw
    for shape in dilate=3 dilate=3:shape=cross dilate=3x1 erode=3; do
        ff ${twin:+-init_hw_device cuda} -f rawvideo -pixel_format grayf32le -video_size 9x1 -i in.raw -vf "$(around grayf32le $shape)" -f rawvideo - |
            numbers f4 >>got
    done
    same "$(uniq -c got | xargs)" '3 1 1 -inf -inf -inf -inf -inf 1 1 1 1 1 inf inf inf inf inf 1 1'
}
