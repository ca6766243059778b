/*
 * FFmpeg stretches the levels of a PGM or PPM picture from its stated maximum to the full range.
 * Cameras and ImageJ state their own depth or the brightest pixel there, so the header is changed
 * to state the full range.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "libavutil/avstring.h"

#include "base/host.h"
#include "input.h"

/* Skips white space and comments. */
static int next_word(const AVPacket *packet, int at)
{
    for (int in_comment = 0; at < packet->size; at++) {
        const int c = packet->data[at];

        in_comment = c == '#' || (in_comment && c != '\n');
        if (!in_comment && !av_isspace(c))
            break;
    }
    return at;
}

int ff_lfv_keep_netpbm_levels(AVPacket *packet)
{
    const int kind = packet->size > 2 && packet->data[0] == 'P' ? packet->data[1] : 0;
    const int is_gray = kind == '2' || kind == '5', old_size = packet->size;
    int start = 0, end = 2, maximum = 0, ret;
    const char *full;

    if (!is_gray && kind != '3' && kind != '6')
        return 0;
    /* The width, the height and the maximum. */
    for (int i = 0; i < 3; i++) {
        maximum = 0;
        for (end = start = next_word(packet, end);
             end < packet->size && av_isdigit(packet->data[end]); end++)
            maximum = FFMIN(10 * maximum + packet->data[end] - '0', UINT16_MAX);
    }
    if (!maximum || maximum == UINT8_MAX || maximum == UINT16_MAX ||
        (!LFV_MISSING_PGM_DEPTH && is_gray &&
         (maximum == 1023 || maximum == 4095 || maximum == 16383)))
        return 0;
    full = maximum < UINT8_MAX ? "255" : "65535";
    if ((ret = av_packet_make_writable(packet)) < 0 ||
        (ret = av_grow_packet(packet, (int)strlen(full))) < 0)
        return ret;
    memmove(packet->data + start + strlen(full), packet->data + end, old_size - end);
    for (const char *digit = full; *digit; digit++)
        packet->data[start++] = *digit;
    av_shrink_packet(packet, start + old_size - end);
    return 0;
}
