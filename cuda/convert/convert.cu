/*
 * Any conversion, one output plane at a launch, by a direct gather: each output pixel resamples its
 * sources by itself, and L1 serves what neighbours share. Pictures may lie at any address.
 *
 *     pixel   0     1          31
 *     row 0 | t0  | t1  | ... | t31 |    A block of 256 threads takes 32 by 32 pixels.
 *         : | t0  | t1  | ... | t31 |    A thread takes a column of four, and has a load
 *         4 | t32 | t33 | ... | t63 |    in flight for each of them.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "rows.cuh"

const int ROWS = LFV_CONVERT_ROWS;

/* Sets sum to one source at pixel x of the thread's rows. Rows below the picture read its last. */
template <class Sample>
DEV void resample(u32 (&sum)[ROWS], const LFVConvertArgs &a, const LFVConvertSource &source,
                  const LFVKernelChannel &channel, int x, int y)
{
    NO_UNROLL
    for (int j = 0; j < source.y.taps; j++) {
        u64 row[ROWS];
        u32 across[ROWS] = {};

        UNROLL
        for (int r = 0; r < ROWS; r++)
            row[r] = source_row(a, channel, lfv_resample_index(&source.y, y + r, j, source.h));
        NO_UNROLL
        for (int i = 0; i < source.x.taps; i++) {
            const u32 offset = lfv_resample_index(&source.x, x, i, source.w) * channel.step;
            const u32 weight = lfv_resample_weight(&source.x, x, i);

            UNROLL
            for (int r = 0; r < ROWS; r++)
                across[r] +=
                    weight * level_in<Sample>(sizeof(Sample) == 1 ? load_8(row[r] + offset)
                                                                  : load_16(row[r] + offset),
                                              0, a.in_shift, a.in_max_value);
        }
        UNROLL
        for (int r = 0; r < ROWS; r++)
            sum[r] += lfv_resample_weight(&source.y, y + r, j) * across[r];
    }
}

/* A pixel has 1, 2 or 4 bytes. */
DEV void store_pixel(u64 at, u32 pixel, int bytes)
{
    if (bytes == 4 && !(at & 3)) {
        store_32(at, pixel);
    } else if (bytes == 2 && !(at & 1)) {
        store_16(at, pixel);
    } else {
        NO_UNROLL
        for (int b = 0; b < bytes; b++)
            store_8(at + b, pixel >> 8 * b);
    }
}

template <class Sample>
DEV void convert(const LFVConvertArgs &a)
{
    const int x = block_x() * LFV_CONVERT_ACROSS + thread_index() % LFV_CONVERT_ACROSS;
    const int y = (block_y() * LFV_CONVERT_DOWN + thread_index() / LFV_CONVERT_ACROSS) * ROWS;
    u32 sources[4][ROWS] = {}, pixel[ROWS] = {};

    pdl_wait();
    if (x >= a.w || y >= a.h)
        return;
    UNROLL
    for (int s = 0; s < 4; s++)
        if (s < a.terms.nb_sources)
            resample<Sample>(sources[s], a, a.terms.source[s], a.source[s], x, y);
    NO_UNROLL
    for (int c = 0; c < a.channels; c++) {
        UNROLL
        for (int r = 0; r < ROWS; r++) {
            int64_t sum = a.terms.channel[c].bias;

            UNROLL
            for (int s = 0; s < 4; s++)
                sum += (int64_t)a.terms.channel[c].gain[s] * (int)sources[s][r];
            pixel[r] |= lfv_convert_level(sum, a.terms.fraction_bits, a.max_value)
                        << (a.shift + 8 * a.bytes * c);
        }
    }
    UNROLL
    for (int r = 0; r < ROWS; r++)
        if (y + r < a.h)
            store_pixel(output_row(a, y + r) + x * a.bytes * a.channels, pixel[r],
                        a.bytes * a.channels);
}

KERNEL_INSTANCE(convert, u8, u8, LFV_CONVERT_THREADS, LFVConvertArgs)
KERNEL_INSTANCE(convert, u16, u16, LFV_CONVERT_THREADS, LFVConvertArgs)
