/*
 * Morphology with a rectangle: a separable running minimum or maximum, down and then across.
 *
 * A thread makes eight neighbouring outputs. They share their middle, and differ by a suffix before
 * it and a prefix after it, as in the van Herk/Gil-Werman algorithm (van Herk, Pattern Recognition
 * Letters 13(7), 1992):
 *
 *     input      0 1 2 3 4 5 6 | 7 ... length - 1 | length ... length + 6
 *     output 0   s s s s s s s |      middle      |
 *     output 3         s s s s |      middle      | p p p
 *     output 7                 |      middle      | p p p p p p p
 *
 *     down: a word of 8 rows      transposed into mid,     across: 8 words of mid, each
 *                                 in shared memory         one pixel of G rows
 *         | a b c d |                                          | a | b | c | d |
 *         | e f g h |                     ->                   | e | f | g | h |
 *         :         :                                          :   :   :   :   :
 *
 * So the second pass is the same as the first, and never shifts bytes between words.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "minmax.cuh"

/* Eight neighbouring outputs, for a short length, known at compile time. */
template <class M, int LENGTH>
DEV void slide_short(M *out, int at, int step)
{
    M in[LENGTH + 7];

    UNROLL
    for (int i = 0; i < LENGTH + 7; i++)
        in[i] = M(shared<u32>(at + i * step));
    UNROLL
    for (int i = 0; i < 8; i++) {
        out[i] = in[i];
        UNROLL
        for (int k = 1; k < LENGTH; k++)
            out[i] = combine(out[i], in[i + k]);
    }
}

/* From 7 up, the eight outputs share their middle, and each word is read once. */
template <class M>
DEV void slide_long(M *out, int at, int step, int length)
{
    M middle = M::identity(), prefix;
    int i = 7;

    NO_UNROLL
    for (; i + 4 <= length; i += 4) {
        UNROLL
        for (int k = 0; k < 4; k++)
            middle = combine(middle, M(shared<u32>(at + (i + k) * step)));
    }
    NO_UNROLL
    for (; i < length; i++)
        middle = combine(middle, M(shared<u32>(at + i * step)));
    out[7] = middle;
    UNROLL
    for (i = 6; i >= 0; i--)
        out[i] = combine(out[i + 1], M(shared<u32>(at + i * step)));
    UNROLL
    for (i = 1; i < 8; i++) {
        M next(shared<u32>(at + (length + i - 1) * step));

        prefix = i > 1 ? combine(prefix, next) : next;
        out[i] = combine(out[i], prefix);
    }
}

template <class M>
DEV void slide(u32 *words, int at, int step, int length)
{
    M out[8];

    if (length >= 7)
        slide_long(out, at, step, length);
    else if (length == 6)
        slide_short<M, 6>(out, at, step);
    else if (length == 5)
        slide_short<M, 5>(out, at, step);
    else if (length == 4)
        slide_short<M, 4>(out, at, step);
    else if (length == 3)
        slide_short<M, 3>(out, at, step);
    else if (length == 2)
        slide_short<M, 2>(out, at, step);
    else
        slide_short<M, 1>(out, at, step);
    UNROLL
    for (int i = 0; i < 8; i++)
        words[i] = out[i].word();
}

/* Transposes each square of G words of G pixels. */
template <int G>
DEV void transpose(u32 *w)
{
    UNROLL
    for (int i = 0; G == 4 && i < 8; i += 2) {
        u32 a = w[i], b = w[i + 1];

        w[i] = prmt(a, b, 0x6240);
        w[i + 1] = prmt(a, b, 0x7351);
    }
    UNROLL
    for (int i = 0; G > 1 && i < 8; i++) {
        if (!(i & G / 2)) {
            u32 a = w[i], b = w[i + G / 2];

            w[i] = prmt(a, b, 0x5410);
            w[i + G / 2] = prmt(a, b, 0x7632);
        }
    }
}

/* Eight rows of one word go into mid as 8 / G rows of G pixels. */
template <int G>
DEV void put_column(u32 *w, int mid, int pitch, int strip, int word)
{
    transpose<G>(w);
    UNROLL
    for (int i = 0; i < 8; i++)
        shared<u32>(mid + 4 * ((8 / G * strip + i / G) * pitch + G * word + i % G)) = w[i];
}

/* Eight pixels of G rows go out to the plane. */
template <int G>
DEV void put_rows(const Plane &p, u32 *w, int x, int y)
{
    const int N = G == 4 ? 2 : 4;

    transpose<G>(w);
    UNROLL
    for (int i = 0; i < 8; i += N) {
        const int row = i / (8 / G), word = i % (8 / G);
        Words<N> out;

        UNROLL
        for (int k = 0; k < N; k++)
            out.v[k] = w[(word + k) * G + row];
        store_pixels(p, x + 4 * word, y + row, out);
    }
}

template <int BYTES, class M>
DEV void rect(const LFVRectArgs &a)
{
    const int layer = plane_layer(a.frame);
    const Plane p = own_plane(a.frame);
    const LFVRectTile t = a.tile[layer];
    const int log2 = BYTES == 4 ? 2 : p.log2_pixel;
    const int x = block_x() * t.w, y = (block_y() - p.first_row) * t.h;
    const int first = x - (a.anchor_x << log2),
              end = first + LFV_MIN(t.w, p.x1 - x) + ((a.w - 1) << log2);
    const int words = (end - (first & ~3) + 3) >> 2, mid = t.pitch * (t.h + a.h - 1);
    const int log2_across = 26 - clz(t.w) - log2;
    u32 w[8];

    pdl_wait();
    if (x >= p.x1)
        return;
    load_tile<LFV_RECT_THREADS>(
        p, a.frame.border, { first & ~15, y - a.anchor_y, t.pitch, t.h + a.h - 1, first, end });
    for (int i = thread_index(); i < words * (t.h >> 3); i += LFV_RECT_THREADS) {
        const int strip = divide(i, words), word = i - strip * words;

        slide<M>(w, 8 * strip * t.pitch + (first & 12) + 4 * word, t.pitch, a.h);
        if (BYTES == 1 && log2 == 0)
            put_column<4>(w, mid, t.mid_pitch, strip, word);
        else if (log2 == 1)
            put_column<2>(w, mid, t.mid_pitch, strip, word);
        else
            put_column<1>(w, mid, t.mid_pitch, strip, word);
    }
    syncthreads();
    /* A warp takes 32 pixels of 8 rows of mid, which is 1 KiB, and meets no bank twice. */
    for (int i = warp_index(); i < t.w * t.h >> 10; i += LFV_RECT_THREADS / 32) {
        const int row = 8 * (i >> log2_across) + (lane_index() >> 2);
        const int pixel = 32 * (i & ((1 << log2_across) - 1)) + 8 * (lane_index() & 3);

        slide<M>(w, mid + 4 * (row * t.mid_pitch + ((first & 3) >> log2) + pixel), 4, a.w);
        UNROLL
        for (int k = 0; BYTES == 2 && k < 8; k++)
            w[k] = valid_levels(w[k], a.frame.valid);
        if (BYTES == 1 && log2 == 0)
            put_rows<4>(p, w, x + pixel, y + 4 * row);
        else if (log2 == 1)
            put_rows<2>(p, w, x + 2 * pixel, y + 2 * row);
        else
            put_rows<1>(p, w, x + 4 * pixel, y + row);
    }
}

MINMAX_KERNELS(rect, LFV_RECT_THREADS, LFVRectArgs)
