/*
 * Which decoders are worth their place, given their speeds and the room for frames that wait.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_FILTER_DECODE_PACE_H
#define LFV_FILTER_DECODE_PACE_H

#include <stdint.h>

/** How fast the decoders on one kind of processor are. */
typedef struct LFVPace {
    int nb_seats;
    int64_t frames, microseconds;
} LFVPace;

/**
 * How many frames each decoder must stay behind the one before it, or 0 if they need not.
 * @param length of a part, in frames
 * @param room   for so many frames in the queue
 */
int64_t ff_lfv_pace_lag(int nb_seats, int64_t length, int64_t room);

/**
 * Whether the decoders of one kind are so slow that those of the other would do better alone.
 * @param room for so many parts in the queue; 0 if the decoders keep a lag
 */
int ff_lfv_pace_holds_up(const LFVPace *own, const LFVPace *other, double room);

/** For decoders that keep a lag: whether they would be faster with one less in software. */
int ff_lfv_pace_has_one_too_many(const LFVPace *software, const LFVPace *nvdec);

/** Whether NVDEC has been at work for so long that more sessions are worth opening. */
int ff_lfv_pace_has_run_long(const LFVPace *nvdec);

#endif /* LFV_FILTER_DECODE_PACE_H */
