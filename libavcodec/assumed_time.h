/*
 * Where a file states no frame rate, its frames are timed at an assumed one, and say so.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_CODEC_ASSUMED_TIME_H
#define LFV_CODEC_ASSUMED_TIME_H

#define LFV_ASSUMED_RATE 25

/**
 * The key of a frame's metadata whose value is the number of that frame at the assumed rate. From
 * it, whoever gets the frame can tell whether a filter has since given it a true time.
 */
#define LFV_ASSUMED_TIME_KEY "lavfi.assumed_time"

#endif /* LFV_CODEC_ASSUMED_TIME_H */
