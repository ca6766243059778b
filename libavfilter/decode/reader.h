/*
 * The thread that reads the input and cuts it into parts.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_FILTER_DECODE_READER_H
#define LFV_FILTER_DECODE_READER_H

#include "input.h"
#include "queue.h"

/** Reads until the input ends or the queue is stopped. With may_cut unset, there is one part. */
void ff_lfv_read_parts(LFVInput *input, LFVQueue *queue, int may_cut);

#endif /* LFV_FILTER_DECODE_READER_H */
