/*
 * A keyframe becomes a cut if all pictures that lead it come straight after it.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "lookahead.h"

static int read_from_input(LFVLookahead *l, AVPacket *packet, LFVPacketFacts *facts, LFVError *err)
{
    const int ret = ff_lfv_input_read(l->input, packet, err);

    if (ret >= 0)
        *facts = ff_lfv_cutter_classify(&l->cutter, packet);
    return ret;
}

/* Whether so many packets are waiting, or can be read. */
static int has_packets(LFVLookahead *l, int count)
{
    while (l->count < count && l->count < LFV_MAX_LOOKAHEAD && l->status >= 0) {
        AVPacket *packet = av_packet_alloc();

        l->status = packet ? read_from_input(l, packet, &l->facts[l->count], &l->error)
                           : lfv_fail(&l->error, ENOMEM, "Out of memory");
        if (l->status >= 0)
            l->packets[l->count++] = packet;
        else
            av_packet_free(&packet);
    }
    return l->count >= count;
}

/* Returns how many of the waiting packets lead the keyframe, or -1 if it is no place for a cut. */
static int count_leading(LFVLookahead *l, LFVPictureOrder key)
{
    int nb_leading = 0;

    for (int i = 0; i < nb_leading + key.window; i++) {
        const LFVPacketFacts *next = &l->facts[i];

        if (!has_packets(l, i + 1))
            return l->status == AVERROR_EOF ? nb_leading : -1;
        if (next->kind == LFV_PACKET_CLOSED_GOP)
            break;
        if (!next->order.is_known || (next->order.place <= key.place && i > nb_leading))
            return -1;
        nb_leading += next->order.place <= key.place;
    }
    return nb_leading;
}

static void try_to_cut(LFVLookahead *l, LFVPacketFacts *key)
{
    const int nb_leading = count_leading(l, key->order);

    if (nb_leading >= 0)
        key->kind = nb_leading ? LFV_PACKET_OPEN_GOP : LFV_PACKET_CLOSED_GOP;
    for (int i = 0; i < nb_leading; i++)
        l->facts[i].kind = LFV_PACKET_LEADING;
}

static void take_first(LFVLookahead *l, AVPacket *packet, LFVPacketFacts *facts)
{
    av_packet_move_ref(packet, l->packets[0]);
    av_packet_free(&l->packets[0]);
    *facts = l->facts[0];
    l->count--;
    memmove(l->packets, l->packets + 1, l->count * sizeof(AVPacket *));
    memmove(l->facts, l->facts + 1, l->count * sizeof(*l->facts));
}

int ff_lfv_lookahead_read(LFVLookahead *l, AVPacket *packet, LFVPacketFacts *facts, int wants_cut,
                          LFVError *err)
{
    int ret = 0;

    av_packet_unref(packet);
    if (l->count) {
        take_first(l, packet, facts);
    } else if (l->status < 0) {
        *err = l->error;
        return l->status;
    } else if ((ret = read_from_input(l, packet, facts, err)) < 0) {
        return ret;
    }
    /* The frames of a live input must not wait for later ones. */
    if (wants_cut && facts->kind == LFV_PACKET_KEYFRAME && facts->order.window &&
        !l->input->info.live)
        try_to_cut(l, facts);
    return ret;
}

void ff_lfv_lookahead_uninit(LFVLookahead *l)
{
    while (l->count)
        av_packet_free(&l->packets[--l->count]);
    ff_lfv_cutter_uninit(&l->cutter);
}
