/*
 * A picture of labels, whose pixels are the numbers of regions however they are stored.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_FILTER_DECODE_LABELS_H
#define LFV_FILTER_DECODE_LABELS_H

#include "libavutil/frame.h"

/** Replaces a frame of floats, or with a palette, by gray16. It logs why it fails. */
int ff_lfv_labels_to_gray(void *log, const char *filename, AVFrame *frame);

#endif /* LFV_FILTER_DECODE_LABELS_H */
