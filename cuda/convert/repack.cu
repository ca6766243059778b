/*
 * Deinterleaving, for conversions that change no level: nv12 to yuv420p, p010 to yuv420p10. It is
 * the way of every frame from NVDEC, so one launch covers all planes, each a range of the grid's
 * rows.
 *
 *     source   | U V U V ... U V | U V U V ... U V |     A thread makes 16 bytes of each of
 *                |   |       |     |   |       |         four rows. A byte permutation picks
 *     output   | U   U  ...  U     U   U  ...  U   |     its channel from twice as many.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "args.h"
#include "cuda/device/plane.cuh"

const int ROWS = LFV_CONVERT_ROWS, BYTES = LFV_REPACK_BYTES;

/* For one sample, or a word of them. */
template <class Sample>
DEV u32 move_levels(const LFVRepackArgs &a, u32 word)
{
    return sizeof(Sample) == 1 ? word
                               : valid_levels(word, (a.max_value << a.in_shift) * 0x10001u) >>
                                     a.in_shift << a.shift;
}

template <class Sample>
DEV Words<4> load_channel(const LFVRepackPlane &p, u64 at)
{
    const u32 selector =
        sizeof(Sample) == 1 ? 0x6420 + 0x1111 * p.channel : 0x5410 + 0x2222 * p.channel;
    const Words<4> a = load_words<4>(at);

    if (p.channels == 1)
        return a;
    const Words<4> b = load_words<4>(at + BYTES);

    return { { prmt(a.v[0], a.v[1], selector), prmt(a.v[2], a.v[3], selector),
               prmt(b.v[0], b.v[1], selector), prmt(b.v[2], b.v[3], selector) } };
}

/* At the edges, and where a crop has left the picture unaligned. */
template <class Sample>
DEV void repack_singly(const LFVRepackArgs &a, const LFVRepackPlane &p, u64 dst, u64 src, int w,
                       int h)
{
    NO_UNROLL
    for (int y = 0; y < h; y++, src += p.src_pitch, dst += p.dst_pitch) {
        NO_UNROLL
        for (int x = 0; x < w; x++) {
            const u64 from = src + (x * p.channels + p.channel) * sizeof(Sample);

            if (sizeof(Sample) == 1)
                store_8(dst + x, load_8(from));
            else
                store_16(dst + 2 * x, move_levels<Sample>(a, load_16(from)));
        }
    }
}

template <class Sample>
DEV void repack(const LFVRepackArgs &a)
{
    const int SAMPLES = BYTES / sizeof(Sample);
    const LFVRepackPlane &p =
        a.plane[(block_y() >= a.plane[1].first_row) + (block_y() >= a.plane[2].first_row) +
                (block_y() >= a.plane[3].first_row)];
    const int x = (block_x() * LFV_CONVERT_ACROSS + thread_index() % LFV_CONVERT_ACROSS) * SAMPLES;
    const int y =
        ((block_y() - p.first_row) * LFV_CONVERT_DOWN + thread_index() / LFV_CONVERT_ACROSS) * ROWS;
    const u64 src =
        p.src + a.batch.src[block_z()] + (int64_t)y * p.src_pitch + x * p.channels * sizeof(Sample);
    const u64 dst = p.dst + a.batch.dst[block_z()] + (int64_t)y * p.dst_pitch + x * sizeof(Sample);
    Words<4> row[ROWS];

    pdl_wait();
    if (x + SAMPLES > p.w || y + ROWS > p.h || (src | dst | p.src_pitch | p.dst_pitch) % BYTES) {
        repack_singly<Sample>(a, p, dst, src, LFV_MIN(p.w - x, SAMPLES), LFV_MIN(p.h - y, ROWS));
        return;
    }
    UNROLL
    for (int r = 0; r < ROWS; r++)
        row[r] = load_channel<Sample>(p, src + (int64_t)r * p.src_pitch);
    UNROLL
    for (int r = 0; r < ROWS; r++) {
        UNROLL
        for (int i = 0; i < 4; i++)
            row[r].v[i] = move_levels<Sample>(a, row[r].v[i]);
        store_words(dst + (int64_t)r * p.dst_pitch, row[r]);
    }
}

KERNEL_INSTANCE(repack, u8, u8, LFV_CONVERT_THREADS, LFVRepackArgs)
KERNEL_INSTANCE(repack, u16, u16, LFV_CONVERT_THREADS, LFVRepackArgs)
