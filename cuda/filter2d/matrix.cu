/*
 * Direct 2-D correlation with a matrix of up to 7x7, by dot-product instructions: dp4a takes four
 * bytes at once, and dp2a two 16-bit samples. Threads lie as stencil.cuh shows.
 *
 *     samples   a b c d e f g h ...     A row of the matrix is a word or two of signed bytes.
 *     taps      1 4 6 4|1 0 0 0         It meets the words that start at each sample of the
 *                 1 4 6 4|1 0 0 0       thread's chunk.
 *
 * Larger taps are split into limbs, which take a pass each.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "args.h"
#include "cuda/device/stencil.cuh"

template <class Sample, int RADIUS, int FINISH>
struct Correlate {
    typedef StencilRow<Sample, RADIUS> Row;
    static const int ROWS = 1, N = Row::SAMPLES;
    const LFVMatrixArgs &a;

    /* Adds one row of taps times the samples around sample i. */
    static METHOD u32 dot(const Row &row, int i, const u32 *taps, u32 sum)
    {
        UNROLL
        for (int k = 0; k <= 2 * RADIUS; k += N / 4) {
            const u32 samples = row.word_from(i - RADIUS + k);

            sum = sizeof(Sample) == 1 ? dp4a_signed(samples, taps[k / 4], sum)
                  : k % 4             ? dp2a_hi_signed(samples, taps[k / 4], sum)
                                      : dp2a_lo_signed(samples, taps[k / 4], sum);
        }
        return sum;
    }

    METHOD void add_limb(u32 *sums, int at, int channels, int slot, int limb) const
    {
        UNROLL
        for (int y = 0; y <= 2 * RADIUS; y++) {
            Row row;

            row.load(at + (y - RADIUS) * LFV_STENCIL_PITCH, channels);
            UNROLL
            for (int i = 0; i < N; i++)
                sums[i] = dot(row, i, a.taps[slot][limb][y], sums[i]);
        }
    }

    METHOD u32 finish(LFVFinishTerms terms, u32 sum, u32 level) const
    {
        const int max_value = max_value_of<Sample>(a.frame);

        if (FINISH == LFV_FINISH_SCALE)
            return lfv_finish_scale(terms, sum, max_value);
        if (FINISH == LFV_FINISH_SHIFT)
            return lfv_finish_shift(terms, sum, max_value);
        if (FINISH == LFV_FINISH_MEAN)
            return lfv_divide(sum, a.area);
        return lfv_finish_sharpen(terms, level, 2 * sum >> terms.bits, max_value);
    }

    METHOD void operator()(Words<4> *out, int at, int channels, int slot) const
    {
        u32 sums[N] = {}, levels[N];
        Row centre;

        add_limb(sums, at, channels, slot, a.limbs - 1);
        NO_UNROLL
        for (int limb = a.limbs - 2; limb >= 0; limb--) {
            UNROLL
            for (int i = 0; i < N; i++)
                sums[i] <<= 8;
            add_limb(sums, opt_barrier(at), channels, slot, limb);
        }
        centre.load(at, channels);
        UNROLL
        for (int i = 0; i < N; i++)
            levels[i] = finish(a.terms[slot], sums[i], centre.level(i));
        *out = pack_levels<Sample>(levels);
    }
};

#define MATRIX_KERNELS(name, FINISH)                                                  \
    template <class Sample, int RADIUS>                                               \
    DEV void name(const LFVMatrixArgs &a)                                             \
    {                                                                                 \
        run_stencil<Sample, RADIUS>(a.frame, Correlate<Sample, RADIUS, FINISH>{ a }); \
    }                                                                                 \
    STENCIL_KERNELS(name, 1, LFVMatrixArgs)                                           \
    STENCIL_KERNELS(name, 2, LFVMatrixArgs)                                           \
    STENCIL_KERNELS(name, 3, LFVMatrixArgs)

MATRIX_KERNELS(matrix_scale, LFV_FINISH_SCALE)
MATRIX_KERNELS(matrix_mean, LFV_FINISH_MEAN)
MATRIX_KERNELS(matrix_sharpen, LFV_FINISH_SHARPEN)
MATRIX_KERNELS(matrix_shift, LFV_FINISH_SHIFT)

/*
 * A gradient's middle tap may be too large for a signed byte, as Scharr's is. So down the picture
 * the taps are unsigned, and across it the middle row is a difference that is then multiplied.
 */
template <class Sample>
struct Gradient {
    typedef StencilRow<Sample, 1> Row;
    static const int ROWS = 1, N = Row::SAMPLES;
    const LFVMatrixArgs &a;

    static METHOD u32 smoothed(const Row &row, int i, u32 taps, u32 sum)
    {
        return sizeof(Sample) == 1
                   ? dp4a(row.word_from(i - 1), taps, sum)
                   : dp2a_hi(row.word_from(i + 1), taps, dp2a_lo(row.word_from(i - 1), taps, sum));
    }

    static METHOD u32 derived(const Row &row, int i, u32 taps, u32 sum)
    {
        return Correlate<Sample, 1, LFV_FINISH_MAGNITUDE>::dot(row, i, &taps, sum);
    }

    METHOD void operator()(Words<4> *out, int at, int channels, int slot) const
    {
        const u32 side = a.gradient[slot].side, middle = a.gradient[slot].middle;
        const u32 smoothing = side * 0x10001 | middle << 8, derivative = side << 16 | (-side & 255);
        Row above, own, below;
        u32 levels[N];

        above.load(at - LFV_STENCIL_PITCH, channels);
        own.load(at, channels);
        below.load(at + LFV_STENCIL_PITCH, channels);
        UNROLL
        for (int i = 0; i < N; i++) {
            const u32 sides = derived(above, i, derivative, derived(below, i, derivative, 0));

            levels[i] = lfv_finish_magnitude(
                a.terms[slot], sides + middle * derived(own, i, 0x100FF, 0),
                smoothed(below, i, smoothing, 0) - smoothed(above, i, smoothing, 0),
                max_value_of<Sample>(a.frame));
        }
        *out = pack_levels<Sample>(levels);
    }
};

template <class Sample, int RADIUS>
DEV void matrix_magnitude(const LFVMatrixArgs &a)
{
    run_stencil<Sample, RADIUS>(a.frame, Gradient<Sample>{ a });
}

STENCIL_KERNELS(matrix_magnitude, 1, LFVMatrixArgs)
