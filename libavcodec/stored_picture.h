/*
 * A packet of rawvideo that tells where its picture is stored, in place of holding it. One thread
 * can then go through a file while several read its pictures. Only decode asks for such packets.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_CODEC_STORED_PICTURE_H
#define LFV_CODEC_STORED_PICTURE_H

#include <string.h>

#include "libavcodec/packet.h"

typedef struct LFVStoredPicture {
    int64_t offset;
    int size;
    int swapped_bytes; ///< those of a sample, if they are not in this machine's order; else 0
    char url[];
} LFVStoredPicture;

/** Gives a packet its data. No demuxer of rawvideo sets that flag for what it has read. */
static inline int ff_lfv_point_to_picture(AVPacket *packet, const char *url,
                                          LFVStoredPicture picture)
{
    const int ret = av_new_packet(packet, (int)(sizeof(picture) + strlen(url) + 1));

    if (ret < 0)
        return ret;
    memcpy(packet->data, &picture, sizeof(picture));
    memcpy(packet->data + sizeof(picture), url, strlen(url) + 1);
    packet->flags |= AV_PKT_FLAG_TRUSTED;
    return 0;
}

/** For a packet of rawvideo. It is NULL if the packet holds its picture. */
static inline const LFVStoredPicture *ff_lfv_stored_picture(const AVPacket *packet)
{
    return packet->flags & AV_PKT_FLAG_TRUSTED ? (const void *)packet->data : NULL;
}

#endif /* LFV_CODEC_STORED_PICTURE_H */
