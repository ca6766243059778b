/*
 * The order of MPEG-4 Part 2 pictures. A B-frame is shown before the last I-frame or P-frame.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "libavutil/crc.h"
#include "libavutil/intreadwrite.h"

#include "order.h"

/* What a start code ends with. */
#define FIRST_LAYER 0x20
#define LAST_LAYER  0x2F
#define GROUP       0xB3
#define PICTURE     0xB6

/* The first two bits of a picture. */
#define TYPE_I 0
#define TYPE_B 2

/*
 * A picture of so few bytes may be one that is marked as not coded. A decoder gives a frame for it
 * only at the end of a stream, so it must not be the last of a part.
 */
#define UNCODED_BYTES 16

#define ASPECT_IN_FULL 15

typedef struct Contents {
    LFVBytes headers; ///< all before the first group or picture, if that describes a layer
    LFVBytes layer, picture;
    int nb_pictures;
} Contents;

static Contents find_contents(LFVBytes all)
{
    LFVBytes rest = all, unit;
    Contents c = { 0 };
    int is_in_headers = 1;

    while (ff_lfv_take_start_coded(&rest, &unit)) {
        const int code = unit.size ? *unit.data : -1;

        is_in_headers &= code != GROUP && code != PICTURE;
        if (code >= FIRST_LAYER && code <= LAST_LAYER)
            c.layer = ff_lfv_bytes_after(unit, 1);
        if (c.layer.size && (is_in_headers || !c.headers.size))
            c.headers = (LFVBytes){ all.data, rest.data - all.data };
        if (code == PICTURE && !c.nb_pictures++)
            c.picture = ff_lfv_bytes_after(unit, 1);
    }
    return c;
}

/* Without vol_control_parameters, a decoder learns only at its first B-frame to hold one back. */
static int states_delay(LFVBytes layer)
{
    const uint64_t bits = layer.size >= 8 ? AV_RB64(layer.data) : 0;
    int at = 1 + 8; /* random_accessible_vol and video_object_type_indication */

    at += bits << at >> 63 ? 1 + 7 : 1; /* is_object_layer_identifier, and what it announces */
    at += bits << at >> 60 == ASPECT_IN_FULL ? 4 + 16 : 4;
    return (int)(bits << at >> 63);
}

/* A decoder keeps what earlier headers have told it, so all must be the same. */
static void note_headers(LFVMpeg4Order *s, const Contents *c)
{
    uint32_t crc;

    if (!c->headers.size)
        return;
    crc = av_crc(av_crc_get_table(AV_CRC_32_IEEE), UINT32_MAX, c->headers.data, c->headers.size);
    s->is_unsafe |= s->has_headers && crc != s->headers_crc;
    s->has_headers = 1;
    s->headers_crc = crc;
    s->states_delay = states_delay(c->layer);
}

LFVPictureOrder ff_lfv_mpeg4_order(LFVMpeg4Order *s, const AVCodecParameters *par,
                                   const AVPacket *packet)
{
    const Contents given = find_contents((LFVBytes){ par->extradata, par->extradata_size });
    const Contents own = find_contents((LFVBytes){ packet->data, packet->size });
    const int type = own.picture.size ? *own.picture.data >> 6 : -1;
    LFVPictureOrder order = { 0 };

    note_headers(s, &given);
    note_headers(s, &own);
    /* DivX packs a B-frame with the picture before it, and a decoder keeps that for later. */
    s->is_unsafe |= own.nb_pictures > 1 || (type == TYPE_B && !s->states_delay);
    s->nb_references += type != TYPE_B;
    order.is_known = !s->is_unsafe && own.picture.size > UNCODED_BYTES;
    order.place = 2 * s->nb_references - (type == TYPE_B);
    order.window = order.is_known && s->last_is_known && type == TYPE_I &&
                   (own.headers.size || given.headers.size);
    s->last_is_known = order.is_known;
    return order;
}
