/*
 * A plane whose pixels are each made from one pixel of one plane of the input, with the same terms
 * as convert.cu: gray from packed RGB, or another depth or range. Threads lie as there, but each
 * takes four pixels of each of its rows in one load and one store.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "rows.cuh"

const int PIXELS = LFV_RECOLOR_PIXELS, ROWS = LFV_CONVERT_ROWS;

/* The pixels have 1, 2 or 4 bytes, and so many of them are in the picture. */
DEV void store_row(u64 at, const u32 (&pixel)[PIXELS], int bytes, int count)
{
    if (count < PIXELS) {
        UNROLL
        for (int i = 0; i < PIXELS - 1; i++)
            for (int b = 0; i < count && b < bytes; b++)
                store_8(at + i * bytes + b, pixel[i] >> 8 * b);
    } else if (bytes == 1) {
        store_32(at, pixel[0] | pixel[1] << 8 | pixel[2] << 16 | pixel[3] << 24);
    } else if (bytes == 2) {
        store_words(at, Words<2>{ { pixel[0] | pixel[1] << 16, pixel[2] | pixel[3] << 16 } });
    } else {
        store_words(at, Words<4>{ { pixel[0], pixel[1], pixel[2], pixel[3] } });
    }
}

/* The source and the gains are by the channels of the input's pixel, and the gains are of whole
 * levels. */
template <class Sample, int CHANNELS>
DEV void recolor_row(u32 (&pixel)[PIXELS], const Words<CHANNELS * sizeof(Sample)> &words,
                     const LFVConvertArgs &a)
{
    NO_UNROLL
    for (int c = 0; c < a.channels; c++) {
        const LFVConvertChannel of = a.terms.channel[c];

        UNROLL
        for (int i = 0; i < PIXELS; i++) {
            int64_t sum = of.bias;

            UNROLL
            for (int s = 0; s < CHANNELS; s++) {
                const int byte = (i * CHANNELS + s) * (int)sizeof(Sample);
                const int level =
                    level_in<Sample>(words.v[byte / 4], 8 * byte & 31, a.in_shift, a.in_max_value);

                sum += (int64_t)of.gain[s] * level;
            }
            pixel[i] |= lfv_convert_level(sum, a.terms.fraction_bits & 31, a.max_value)
                        << (a.shift + 8 * a.bytes * c);
        }
    }
}

template <class Sample, int CHANNELS>
DEV void recolor(const LFVConvertArgs &a)
{
    const int IN = CHANNELS * sizeof(Sample), out = a.bytes * a.channels;
    const int x = (block_x() * LFV_CONVERT_ACROSS + thread_index() % LFV_CONVERT_ACROSS) * PIXELS;
    const int y = (block_y() * LFV_CONVERT_DOWN + thread_index() / LFV_CONVERT_ACROSS) * ROWS;
    Words<IN> words[ROWS];

    pdl_wait();
    if (x >= a.w || y >= a.h)
        return;
    UNROLL
    for (int r = 0; r < ROWS; r++)
        words[r] = load_first_bytes<IN>(
            source_row(a, a.source[0], LFV_MIN(y + r, a.h - 1)) + x * IN, (a.w - x) * IN);
    /* A row at a time. The levels of all rows at once would take twice the registers. */
    UNROLL
    for (int r = 0; r < ROWS; r++) {
        u32 pixel[PIXELS] = {};

        recolor_row<Sample, CHANNELS>(pixel, words[r], a);
        if (y + r < a.h)
            store_row(output_row(a, y + r) + x * out, pixel, out, a.w - x);
    }
}

#define RECOLOR_KERNEL(Sample, channels)                                              \
    KERNEL(LFV_CONVERT_THREADS) recolor_##Sample##_##channels(const LFVConvertArgs a) \
    {                                                                                 \
        recolor<Sample, channels>(a);                                                 \
    }

RECOLOR_KERNEL(u8, 1)
RECOLOR_KERNEL(u8, 2)
RECOLOR_KERNEL(u8, 4)
RECOLOR_KERNEL(u16, 1)
RECOLOR_KERNEL(u16, 2)
