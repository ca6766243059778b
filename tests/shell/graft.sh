# shellcheck shell=bash disable=SC2154
# SPDX-License-Identifier: LGPL-2.1-or-later
# The graft and the patches, on a copy of the files that they edit.

graft() {
    "$PROJECT/build-aux/graft" tree "$BUILD/liblavfi-vision.a" clang /nowhere
}

plant() {
    mkdir tree
    (cd "$FFMPEG_TREE" && grep -rl --include={'*.[ch]',configure,Makefile,'*.texi'} ' begin lavfi-vision' . |
        xargs cp --parents -t "$OLDPWD/tree" RELEASE)
    sed -n 's|^+++ b/||p' "$PROJECT"/patches/*.patch | sort -u | (cd "$FFMPEG_TREE" && xargs cp --parents -t "$OLDPWD/tree")
    "$PROJECT/build-aux/graft" --undo tree
}

patch_tree() {
    "$PROJECT/build-aux/patch-ffmpeg" "$@" tree
}

test_the_patches_are_optional_repeatable_and_reversible() {
    plant
    cp -a tree patched
    patch_tree --undo
    cp -a tree stock
    graft 2>said
    grep 'lacks [0-9]* patches' said
    grep 'LFV_MISSING_CUDA_CROP .*patches/.*cuda-crop.patch' tree/libavfilter/lavfi-vision/missing_patches.h
    # The graft by itself changes none of FFmpeg's code.
    same "$(diff -rq stock tree | sed -n 's|^Files stock/\([^ ]*\) .*|\1|p' | xargs)" \
        'configure doc/filters.texi libavcodec/Makefile libavcodec/allcodecs.c libavfilter/Makefile libavfilter/allfilters.c libavformat/Makefile libavformat/allformats.c tests/Makefile'
    patch_tree
    patch_tree
    "$PROJECT/build-aux/graft" --undo tree
    diff -r patched tree
}

test_a_patch_that_does_not_fit_changes_nothing() {
    plant
    patch_tree --undo
    sed -i s/CU_TR_FILTER_MODE_LINEAR/other/ tree/libavfilter/vf_chromakey_cuda.c
    grep -oP "ffmpeg-\K$(cut -c1-3 tree/RELEASE)[.0-9]*(?=.tar)" "$PROJECT/build-aux/releases" >release
    cp release tree/RELEASE
    cp -a tree before
    refused 'cuda-half-pixel.patch does not fit' patch_tree
    diff -r before tree
}

test_a_later_release_is_tried_with_a_notice() {
    local release
    [[ $(<"$FFMPEG_TREE/RELEASE") == 9.* ]] || skip 'the later releases are made up from 9.0'
    for release in 9.0.99 9.0.git 10.0; do
        rm -rf tree
        plant
        patch_tree --undo
        sed -i s/CU_TR_FILTER_MODE_LINEAR/other/ tree/libavfilter/vf_chromakey_cuda.c
        echo $release >tree/RELEASE
        { patch_tree && graft; } 2>said
        grep "cuda-half-pixel.patch does not fit FFmpeg $release, and is left out" said
        grep "is being tried with $release" said
        grep -q ff_vf_blobs_cuda tree/libavfilter/allfilters.c
        same "$(grep -o 'LFV_MISSING_.*patches/' tree/libavfilter/lavfi-vision/missing_patches.h | cut -d' ' -f1)" LFV_MISSING_CUDA_HALF_PIXEL
    done
}

test_no_patch_knows_of_the_filters() {
    local names
    names=$("$PROJECT/build-aux/list-filters" | awk '{ print $2 ($1 == "single" ? "" : "_cuda") }' | paste -sd'|')
    nothing "$(grep -rihE "lfv|lavfi.vision|\b($names|centroid|blobs|tiffstack)\b" "$PROJECT/patches" --include='*.patch')"
}

test_repeatable_and_reversible() {
    plant
    cp -a tree clean
    graft
    grep -q ff_vf_blobs_cuda tree/libavfilter/allfilters.c
    cp -a tree once
    touch tree/libavfilter/lavfi-vision/base/from_an_earlier_graft.c
    graft
    diff -r once tree
    "$PROJECT/build-aux/graft" --undo tree
    diff -r clean tree
    test -x tree/configure
}

test_a_new_filter_needs_only_its_file() {
    plant
    mkdir project
    cp -R "$PROJECT"/{build-aux,configure.ac,cuda,doc,fate,libavcodec,libavfilter,libavformat,patches,vision} project
    echo 'LFV_DEFINE_PAIR(box_3x3, "A box", BoxContext);' >project/libavfilter/vf_box_3x3_cuda.c
    PROJECT=project graft
    grep -q 'ff_vf_box_3x3_cuda;' tree/libavfilter/allfilters.c
    grep -q '^box_3x3_cuda_filter_deps' tree/configure
    grep -q 'CONFIG_BOX_3X3_FILTER.*vf_box_3x3_cuda.o' tree/libavfilter/lavfi-vision/objects.mak
}

# spoil FILE SED_SCRIPT MESSAGE
spoil() {
    rm -rf tree before
    plant
    sed -i "$2" "tree/$1"
    cp -a tree before
    refused "$3" graft
    diff -r before tree
}

test_a_tree_that_does_not_fit_is_left_alone() {
    spoil libavfilter/Makefile 's/# multimedia filters/# other/' 'libavfilter/Makefile.*lacks.*multimedia filters'
    spoil RELEASE 's/.*/6.1.2/' 'FFmpeg 6.1.2.*needs 7.1 or later'
    spoil libavfilter/allfilters.c s/ff_vf_dilation/ff_vf_dilate/ 'of its own named dilate'
}

test_a_cuda_filter_that_the_tree_has_is_left_out() {
    plant
    sed -i s/ff_vf_bilateral_cuda/ff_vf_blend_cuda/ tree/libavfilter/allfilters.c
    graft 2>said
    grep -q 'blend_cuda of its own, so ours is left out' said
    same "$(grep -c ff_vf_blend_cuda tree/libavfilter/allfilters.c)" 1
    same "$(grep -c BLEND tree/libavfilter/lavfi-vision/objects.mak)" 0
    grep -q ff_vf_blobs_cuda tree/libavfilter/allfilters.c
}

test_the_version_is_shown() {
    same "$(ffmpeg -version | grep -m 1 -o 'lavfi-vision-[0-9.]*')" "lavfi-vision-$(cuda-find-fastest-device --version | grep -oE '[0-9]+(\.[0-9]+)+' | head -n 1)"
}
