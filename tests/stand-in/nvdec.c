/*
 * A stand-in for libnvcuvid.so.1. It has LFV_STAND_IN_NVDEC engines, or none, and every session is
 * taken.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include <stdlib.h>

#include "cuda/runtime/driver.h"

#define OUT_OF_MEMORY 2

tcuvidGetDecoderCaps cuvidGetDecoderCaps;
tcuvidCreateDecoder cuvidCreateDecoder;

CUresult cuvidGetDecoderCaps(CUVIDDECODECAPS *caps)
{
    const char *engines = getenv("LFV_STAND_IN_NVDEC");

    caps->bIsSupported = !!engines;
    caps->nNumNVDECs = engines ? strtol(engines, NULL, 10) : 0;
    caps->nMinWidth = caps->nMinHeight = 48;
    caps->nMaxWidth = caps->nMaxHeight = 4096;
    caps->nMaxMBCount = 65536;
    return CUDA_SUCCESS;
}

CUresult cuvidCreateDecoder(CUvideodecoder *decoder, CUVIDDECODECREATEINFO *info)
{
    return (CUresult)OUT_OF_MEMORY;
}
