# SPDX-License-Identifier: LGPL-2.1-or-later
AC_PREREQ([2.69])
AC_INIT([lavfi-vision], [2.0])
AC_CONFIG_SRCDIR([vision/base/task.c])
AC_CONFIG_AUX_DIR([build-aux/automake])
AM_INIT_AUTOMAKE([foreign subdir-objects tar-ustar -Wall -Wno-portability])
AM_SILENT_RULES([yes])

dnl The software twins rely on the vectoriser, which older compilers run only at -O3.
: "${CFLAGS=-O3 -g}"
: "${ARFLAGS=cr}"
AC_CANONICAL_HOST
AC_PROG_CC
dnl Only the tests need it, to run the kernels on the CPU.
AC_PROG_CXX
AC_SUBST([ARFLAGS])
AM_PROG_AR
AC_PROG_RANLIB

dnl gcc's unroll-and-jam takes the loops over taps before the vectoriser can, and leaves them scalar.
AS_IF([$CC -Werror -fno-loop-unroll-and-jam -fsyntax-only -x c /dev/null 2>/dev/null],
  [AC_SUBST([NO_JAM], [-fno-loop-unroll-and-jam])])

AC_ARG_VAR([FFMPEG_FLAGS], [more flags for FFmpeg's configure, such as '--enable-gpl --enable-libx264'])
AC_ARG_VAR([NVCC], [NVIDIA's CUDA compiler])
AC_ARG_VAR([CLANG], [clang, to compile kernels without the CUDA Toolkit])

AC_ARG_WITH([ffmpeg],
  [AS_HELP_STRING([--with-ffmpeg=DIR|TARBALL|9.0|8.1|7.1],
    [FFmpeg's source, or the release to download @<:@9.0@:>@])],
  [], [with_ffmpeg=9.0])
AC_ARG_WITH([nv-codec-headers],
  [AS_HELP_STRING([--with-nv-codec-headers=DIR|TARBALL], [their source @<:@download 12.1@:>@])],
  [], [with_nv_codec_headers=12.1])
AC_ARG_WITH([kernels],
  [AS_HELP_STRING([--with-kernels=nvcc|clang|none], [what compiles the kernels @<:@the first that works@:>@])],
  [], [with_kernels=auto])
AC_ARG_WITH([cuda-archs],
  [AS_HELP_STRING([--with-cuda-archs=LIST], [GPUs that get machine code from nvcc @<:@75 80 90 100 120@:>@])],
  [], [with_cuda_archs='75 80 90 100 120'])
AC_ARG_WITH([npp],
  [AS_HELP_STRING([--with-npp=DIR], [NPP, for the benchmark to compare with @<:@beside nvcc@:>@])])
AC_ARG_ENABLE([lean],
  [AS_HELP_STRING([--enable-lean@<:@=least@:>@],
    [build all of FFmpeg's video decoders but few encoders and filters; least: few decoders too])],
  [], [enable_lean=no])
AC_ARG_ENABLE([werror],
  [AS_HELP_STRING([--enable-werror], [treat warnings in this project's code as errors])])

AS_IF([test -e "$with_ffmpeg"], [with_ffmpeg=$(realpath "$with_ffmpeg")],
  [AS_CASE([$with_ffmpeg], [9.0|8.1|7.1], [],
    [AC_MSG_ERROR([--with-ffmpeg: '$with_ffmpeg' is not a folder or a tarball. The releases that can be downloaded are 9.0, 8.1 and 7.1; for another, name its tarball])])])
AS_IF([test -e "$with_nv_codec_headers"], [with_nv_codec_headers=$(realpath "$with_nv_codec_headers")],
  [test "$with_nv_codec_headers" != 12.1],
  [AC_MSG_ERROR([--with-nv-codec-headers: '$with_nv_codec_headers' is no folder or tarball])])

AC_CHECK_PROG([has_pkg_config], [pkg-config], [yes])
AS_IF([test -z "$has_pkg_config"], [AC_MSG_ERROR([FFmpeg needs pkg-config; please install it])])
AC_CHECK_PROG([has_nasm], [nasm], [yes])
AS_CASE([$host_cpu,$has_nasm,$FFMPEG_FLAGS], [*--disable-x86asm*], [],
  [x86_64,,*], [AC_MSG_ERROR([FFmpeg needs nasm; install it, or set FFMPEG_FLAGS=--disable-x86asm])])

AC_PATH_PROG([NVCC], [nvcc], [], [$PATH:/usr/local/cuda/bin])
AC_PATH_PROG([CLANG], [clang])
AS_CASE([$with_kernels], [auto], [wanted='nvcc clang none'], [nvcc|clang|none], [wanted=$with_kernels],
  [no], [wanted=none], [AC_MSG_ERROR([--with-kernels must be nvcc, clang or none])])
AC_MSG_CHECKING([what compiles CUDA kernels])
KERNELS=
for kind in $wanted; do
  AS_CASE([$kind], [nvcc], [KERNEL_COMPILER=$NVCC], [clang], [KERNEL_COMPILER=$CLANG], [KERNEL_COMPILER=])
  dnl Only CUDA 12 and later assemble this kernel for sm_90.
  AS_IF(["$srcdir/build-aux/compile-kernel" $kind "$KERNEL_COMPILER" 90 "$srcdir/cuda/morphology/square.cu" \
           conftest.dir/probe.s -I"$srcdir" >&AS_MESSAGE_LOG_FD 2>&1], [KERNELS=$kind; break])
done
rm -rf conftest.dir
AC_MSG_RESULT([$KERNELS])
AS_IF([test -z "$KERNELS"],
  [AC_MSG_ERROR([$with_kernels cannot compile the kernels; they need nvcc 12 or clang 14, or later. See config.log])])

CUDA_ARCHS=
AS_IF([test "$KERNELS" = nvcc], [
  for arch in $with_cuda_archs; do
    AS_IF([test "$arch" -ge 75 && "$NVCC" --list-gpu-code | grep -qx "sm_$arch"], [CUDA_ARCHS="$CUDA_ARCHS $arch"])
  done])

AS_IF([test -z "$with_npp" && test -n "$NVCC"], [with_npp=$(dirname "$NVCC")/..])
AS_IF([test -f "$with_npp/include/npp.h"], [
  npp=$with_npp
  NPP_CPPFLAGS="-DHAVE_NPP=1 -isystem $npp/include"
  NPP_LIBS="-L$npp/lib64 -L$npp/lib -Wl,-rpath,$npp/lib64:$npp/lib -lnppicc -lnppidei -lnppif -lnppig -lnppim -lnppist -lnppitc -lnppc"],
  [npp=no NPP_CPPFLAGS=-DHAVE_NPP=0])

AS_IF([test "$enable_werror" = yes], [WERROR=-Werror])
AS_IF([test "$enable_werror,$KERNELS" = yes,nvcc], [KERNEL_WERROR='-Werror all-warnings'], [KERNEL_WERROR=$WERROR])

AC_SUBST([FFMPEG_SOURCE], [$with_ffmpeg])
AC_SUBST([NV_SOURCE], [$with_nv_codec_headers])
AC_SUBST([LEAN], [$enable_lean])
AC_SUBST([KERNELS])
AC_SUBST([KERNEL_COMPILER])
AC_SUBST([KERNEL_WERROR])
AC_SUBST([CUDA_ARCHS])
AC_SUBST([NPP_CPPFLAGS])
AC_SUBST([NPP_LIBS])
AC_SUBST([WERROR])
AC_CONFIG_FILES([Makefile])
AC_OUTPUT

AS_CASE([$KERNELS],
  [nvcc], [kernels="nvcc: ${CUDA_ARCHS:+machine code for$CUDA_ARCHS, and }PTX. FFmpeg will be marked non-free"],
  [clang], [kernels="clang: PTX. The build can be redistributed"],
  [kernels="none: the software filters only"])
cat <<END

lavfi-vision $PACKAGE_VERSION
  FFmpeg source   $with_ffmpeg
  FFmpeg flags    lean: $enable_lean; more: ${FFMPEG_FLAGS:-none}
  Kernels         $kernels
  NPP (benchmark) $npp
  Prefix          $prefix

Run make; the programs will be in build/bin.
END
