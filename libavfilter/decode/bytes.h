/*
 * A range of the bytes of a packet.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_FILTER_DECODE_BYTES_H
#define LFV_FILTER_DECODE_BYTES_H

#include <stdint.h>
#include <string.h>

#define LFV_START_CODE      "\0\0\1"
#define LFV_START_CODE_SIZE 3

typedef struct LFVBytes {
    const uint8_t *data;
    size_t size;
} LFVBytes;

/** The first place of these bytes, or NULL. */
static inline const uint8_t *ff_lfv_find_bytes(LFVBytes within, const char *bytes, size_t count)
{
    const uint8_t *end = within.data + within.size;

    for (const uint8_t *at = within.data; (size_t)(end - at) >= count; at++) {
        if (!(at = memchr(at, bytes[0], end - at - count + 1)))
            break;
        if (!memcmp(at, bytes, count))
            return at;
    }
    return NULL;
}

static inline LFVBytes ff_lfv_bytes_after(LFVBytes bytes, size_t count)
{
    return (LFVBytes){ bytes.data + count, bytes.size - count };
}

/** Takes what lies between the next two start codes off rest. Returns 0 if there is none. */
static inline int ff_lfv_take_start_coded(LFVBytes *rest, LFVBytes *unit)
{
    const uint8_t *code = ff_lfv_find_bytes(*rest, LFV_START_CODE, LFV_START_CODE_SIZE);

    if (!code)
        return 0;
    *rest = ff_lfv_bytes_after(*rest, code + LFV_START_CODE_SIZE - rest->data);
    code = ff_lfv_find_bytes(*rest, LFV_START_CODE, LFV_START_CODE_SIZE);
    *unit = (LFVBytes){ rest->data, code ? (size_t)(code - rest->data) : rest->size };
    *rest = ff_lfv_bytes_after(*rest, unit->size);
    return 1;
}

#endif /* LFV_FILTER_DECODE_BYTES_H */
