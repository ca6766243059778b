/*
 * Pixel formats by FFmpeg's names, for programs that do not link libavutil.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_TOOLS_FORMATS_H
#define LFV_TOOLS_FORMATS_H

#include "vision/base/image.h"

/** Ends with a NULL name. */
extern const LFVFormat lfv_formats[];

const LFVFormat *lfv_format_find(const char *name);

#endif /* LFV_TOOLS_FORMATS_H */
