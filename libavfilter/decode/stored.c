/*
 * Reads the pictures that packets point to, on the thread of a decoder.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "libavformat/avio.h"
#include "libavutil/bswap.h"
#include "libavutil/mem.h"

#include "libavcodec/lavfi-vision/stored_picture.h"
#include "decode.h"

static void leave_to_the_ring(void *opaque, uint8_t *memory)
{
}

/* For the GPU, a picture is read straight into pinned memory. */
static int get_buffer(LFVStoredReader *r, LFVStaging *staging, AVBufferRef **buffer, int size,
                      LFVError *err)
{
    uint8_t *memory;
    int ret;

    if (staging) {
        if ((ret = lfv_staging_next(staging, &memory, size, err)) < 0)
            return ret;
        *buffer = av_buffer_create(memory, size, leave_to_the_ring, NULL, 0);
    } else if (r->pool || (r->pool = av_buffer_pool_init(size, NULL))) {
        *buffer = av_buffer_pool_get(r->pool);
    }
    return *buffer ? 0 : AVERROR(ENOMEM);
}

static int read_bytes(LFVStoredReader *r, uint8_t *data, const LFVStoredPicture *picture,
                      LFVError *err)
{
    if (!r->url || strcmp(r->url, picture->url) != 0) {
        av_freep(&r->url);
        avio_closep(&r->file);
        if (avio_open(&r->file, picture->url, AVIO_FLAG_READ | AVIO_FLAG_DIRECT) >= 0)
            r->url = av_strdup(picture->url);
    }
    if (!r->file || avio_seek(r->file, picture->offset, SEEK_SET) < 0 ||
        avio_read(r->file, data, picture->size) != picture->size)
        return lfv_fail(err, EIO, "The input cannot be read at byte %" PRId64, picture->offset);
    return 0;
}

static void swap_bytes(uint8_t *data, int size, int bytes)
{
    uint16_t *shorts = (uint16_t *)data;
    uint32_t *words = (uint32_t *)data;

    for (int i = 0; bytes == 2 && i < size / 2; i++)
        shorts[i] = av_bswap16(shorts[i]);
    for (int i = 0; bytes == 4 && i < size / 4; i++)
        words[i] = av_bswap32(words[i]);
}

int ff_lfv_stored_read(LFVStoredReader *r, LFVStaging *staging, AVPacket *packet, LFVError *err)
{
    const LFVStoredPicture *picture = ff_lfv_stored_picture(packet);
    AVBufferRef *buffer = NULL;
    int ret;

    if (!picture)
        return 0;
    if ((ret = get_buffer(r, staging, &buffer, picture->size + AV_INPUT_BUFFER_PADDING_SIZE,
                          err)) >= 0 &&
        (ret = read_bytes(r, buffer->data, picture, err)) >= 0) {
        swap_bytes(buffer->data, picture->size, picture->swapped_bytes);
        memset(buffer->data + picture->size, 0, AV_INPUT_BUFFER_PADDING_SIZE);
        packet->size = picture->size;
        packet->data = buffer->data;
        FFSWAP(AVBufferRef *, packet->buf, buffer);
    }
    av_buffer_unref(&buffer);
    return ret;
}

void ff_lfv_stored_uninit(LFVStoredReader *r)
{
    av_freep(&r->url);
    avio_closep(&r->file);
    av_buffer_pool_uninit(&r->pool);
}
