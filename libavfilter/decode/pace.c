/*
 * Which decoders are worth their place, given their speeds and the room for frames that wait.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "libavutil/mathematics.h"

#include "pace.h"

/* In microseconds. Opening and closing an NVDEC session takes about a tenth of this. */
#define LONG_RUN 1000000

/*
 * Decoders that start together all need room at once, and then all stall. Where the room is less
 * than their parts need, each stays some frames behind the one before it. With parts of G frames
 * and a lag of s, there then wait (G - s) + (G - 2s) + ... = G (G - s) / 2s frames, which gives s.
 */
int64_t ff_lfv_pace_lag(int nb_seats, int64_t length, int64_t room)
{
    return length * (nb_seats - 1) <= room ? 0 : av_rescale(length, length, 2 * room + length);
}

/* How many times as long a frame takes, or 1 while that is not known. */
static double slowness(const LFVPace *own, const LFVPace *other)
{
    if (!other->nb_seats || !own->frames || !other->frames || !other->microseconds)
        return 1;
    return (double)own->microseconds / (double)own->frames * (double)other->frames /
           (double)other->microseconds;
}

/*
 * While a slow decoder works on a part, the others can go on only as far as the queue holds their
 * frames. With a lag they cannot pass it at all, so all decoders go at the pace of the slowest.
 */
int ff_lfv_pace_holds_up(const LFVPace *own, const LFVPace *other, double room)
{
    return (slowness(own, other) - 1) * other->nb_seats > (room ? room : own->nb_seats);
}

/* Software decoders share the cores, so when one leaves, the others become faster. */
int ff_lfv_pace_has_one_too_many(const LFVPace *software, const LFVPace *nvdec)
{
    const int all = software->nb_seats + nvdec->nb_seats;

    return software->nb_seats > 1 && slowness(software, nvdec) * (all - 1) > all;
}

int ff_lfv_pace_has_run_long(const LFVPace *nvdec)
{
    return nvdec->nb_seats && nvdec->microseconds / nvdec->nb_seats >= LONG_RUN;
}
