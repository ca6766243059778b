/*
 * The scores of templates in a picture. A block takes one template, and a tile of its places.
 *
 * For one row r of the template, the products at all places are a product of two matrices, which
 * the tensor cores work out on bytes:
 *
 *     sums[y][x] += picture[y + r][k] * template[r][k - x], over k
 *
 * The second matrix is that row, moved right by one byte in each column, and is read straight from
 * a copy that has zeros on both sides. The first is read by ldmatrix. Each warp takes every few
 * rows of the template for the whole tile, and then adds its sums to the block's in shared memory.
 * Levels of 16 bits are taken a byte at a time. At the end, each thread turns some of the sums into
 * scores.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "args.h"
#include "cuda/device/reduce.cuh"
#include "cuda/pyramid/plane.cuh"

/* Four bytes from any offset. */
DEV u32 unaligned_word(int offset)
{
    return funnel_shift_right(shared<u32>(offset & ~3), shared<u32>((offset & ~3) + 4), 8 * offset);
}

/* The words that hold four levels from any x. At an odd x, the plane must have one more level. */
struct InnerFour {
    u32 words[3];

    METHOD void load(const u16 *row, int x, int w)
    {
        const u64 at = (u64)(row + (x & ~1));

        words[0] = load_32(at);
        words[1] = load_32(at + 4);
        words[2] = x & 1 ? load_32(at + 8) : 0;
    }

    /* Two in each word. */
    METHOD Words<2> levels(int x) const
    {
        return { { funnel_shift_right(words[0], words[1], 16 * x),
                   funnel_shift_right(words[1], words[2], 16 * x) } };
    }
};

/* The same for four levels that may lie beyond the left or the right edge. */
struct NearestFour {
    u32 each[4];

    METHOD void load(const u16 *row, int x, int w)
    {
        UNROLL
        for (int i = 0; i < 4; i++)
            each[i] = load_16((u64)(row + LFV_CLIP(x + i, 0, w - 1)));
    }

    METHOD Words<2> levels(int x) const
    {
        return { { each[0] | each[1] << 16, each[2] | each[3] << 16 } };
    }
};

/* Calls take(levels, y) for every step-th y below h. BATCH rows are in flight at once. */
template <class Four, int BATCH, class Take>
DEV void for_column(const LFVGrayPlane &plane, int x, int top, int y, int h, int step, Take take)
{
    NO_UNROLL
    for (; y < h; y += BATCH * step) {
        Four four[BATCH];

        UNROLL
        for (int k = 0; k < BATCH; k++)
            four[k].load(lfv_plane_nearest_row(&plane, top + y + k * step), x, plane.w);
        UNROLL
        for (int k = 0; k < BATCH; k++)
            if (y + k * step < h)
                take(four[k].levels(x), y + k * step);
    }
}

/*
 * Calls take(levels, x, y) for each four levels in a rectangle of a plane. A thread keeps to one
 * column of those, so that little but the loads is left for each row.
 */
template <int THREADS, int BATCH, class Take>
DEV void for_each_four(const LFVGrayPlane &plane, int left, int top, int w, int h, Take take)
{
    const int across = (w + 3) >> 2, step = LFV_MAX(divide(THREADS, across), 1);
    const int first = divide(thread_index(), across);

    NO_UNROLL
    for (int x = 4 * (thread_index() - first * across); first < step && x < w; x += 4 * THREADS) {
        const auto take_here = [&](Words<2> levels, int y) { take(levels, x, y); };

        if (left + x >= 0 && left + x + 4 + (left & 1) <= plane.w)
            for_column<InnerFour, BATCH>(plane, left + x, top, first, h, step, take_here);
        else
            for_column<NearestFour, BATCH / 2>(plane, left + x, top, first, h, step, take_here);
    }
}

DEV u32 bytes_of(const Words<2> &levels, int byte)
{
    return prmt(levels.v[0], levels.v[1], byte ? 0x7531 : 0x6420);
}

/* A tile of H rows of W places. */
template <int H, int W, int THREADS>
struct Correlation {
    static const int OWN = H * W / THREADS;          /* the places that a thread scores */
    static const int BATCH = THREADS == 128 ? 8 : 4; /* about the rows that a thread loads */
    const LFVCorrelateArgs &a;
    const LFVCorrelation &c = a.shape;
    const LFVCorrelateLayout &layout = a.layout;
    const int i = divide(block_x(), a.nb_tiles), j = block_y(); /* of the template */
    const int tile = block_x() - i * a.nb_tiles;
    const int tile_row = divide(tile, a.tiles_across),
              left = (tile - tile_row * a.tiles_across) * W, top = tile_row * H;
    const int w = LFV_MIN(W, c.places_w - left), h = LFV_MIN(H, c.places_h - top);
    /* This thread's share of the template's norm. */
    u32 sum = 0;
    u64 squares = 0;

    METHOD void add_to_norm(const Words<2> &levels)
    {
        if (c.template_bytes == 1) {
            squares += dp4a(bytes_of(levels, 0), bytes_of(levels, 0), 0);
        } else {
            UNROLL
            for (int k = 0; k < 4; k++) {
                const u32 level = (u16)(levels.v[k / 2] >> k % 2 * 16);

                squares += (u64)level * level;
            }
        }
        sum = dp2a_lo(levels.v[0], 0x0101, dp2a_lo(levels.v[1], 0x0101, sum));
    }

    /* Each row has W zeros before it, and more after it. */
    METHOD void load_template(int first, int rows, int byte, bool adds_to_norm)
    {
        for_each_four<THREADS, BATCH / 2>(
            of_frame(a.templates), c.template_x + i * c.template_step,
            c.template_y + j * c.template_step + first, c.w, rows,
            [&](Words<2> levels, int x, int y) {
                const u64 own = ~0ull >> 16 * LFV_MAX(x + 4 - c.w, 0);

                levels = { { levels.v[0] & (u32)own, levels.v[1] & (u32)(own >> 32) } };
                if (adds_to_norm)
                    add_to_norm(levels);
                shared<u32>(layout.template_at + y * layout.template_pitch + W + x) =
                    bytes_of(levels, byte);
            });
    }

    /* What is not loaded meets only zeros, or gives sums that are not used. */
    METHOD void load_picture(int first, int rows, int byte) const
    {
        for_each_four<THREADS, BATCH>(of_frame(a.picture), c.x + i * c.step + left,
                                      c.y + j * c.step + top + first, c.w + w - 1, rows + h - 1,
                                      [&](Words<2> levels, int x, int y) {
                                          shared<u32>(layout.picture_at + y * layout.picture_pitch +
                                                      x) = bytes_of(levels, byte);
                                      });
    }

    /*
     * Multiplies 32 bytes of each row of the picture. A lane's words of the template are 8 bytes
     * apart, so a wide tile takes over some of them from the chunk before.
     */
    METHOD void multiply_chunk(u32 (&sums)[H / 16][W / 8][4], u32 (&moved)[W / 8 + 2], int words,
                               u32 picture_row) const
    {
        UNROLL
        for (int k = 4; k < W / 8 + 2; k++)
            moved[k] = moved[k - 4];
        UNROLL
        for (int k = 0; k < LFV_MIN(W / 8 + 2, 4); k++)
            moved[k] = funnel_shift_right(shared<u32>(words - 8 * k),
                                          shared<u32>(words - 8 * k + 4), -8 * (lane_index() >> 2));
        UNROLL
        for (int m = 0; m < H / 16; m++) {
            const Words<4> picture = ldmatrix_x4(picture_row + 16 * m * layout.picture_pitch);

            UNROLL
            for (int n = 0; n < W / 8; n++)
                mma_u8(sums[m][n], picture, moved[n + 2], moved[n]);
        }
    }

    /* Of the second matrix of mma_u8(), a lane has words of the column lane / 4. */
    METHOD void add_by_tensor_cores(int rows) const
    {
        const int lane = lane_index();
        const int words = layout.template_at + W + 16 + lane % 4 * 4 + (-(lane / 4) & -4);
        const u32 picture =
            shared_address(layout.picture_at + lane % 16 * layout.picture_pitch + lane / 16 * 16);
        u32 sums[H / 16][W / 8][4] = {};

        NO_UNROLL
        for (int row = warp_index(); row < rows; row += THREADS / 32) {
            u32 moved[W / 8 + 2] = {};

            NO_UNROLL
            for (int x = 0; x < 32 * layout.chunks; x += 32)
                multiply_chunk(sums, moved, words + row * layout.template_pitch + x,
                               picture + row * layout.picture_pitch + x);
        }
        UNROLL
        for (int k = 0; k < H * W / 32; k++) {
            const int m = k / (W / 2), n = k / 4 % (W / 8);
            const int y = 16 * m + (k & 2) * 4 + lane_index() / 4,
                      x = 8 * n + lane_index() % 4 * 2 + k % 2;

            shared_atomic_add(place_of_sum(x, y), sums[m][n][k % 4]);
        }
    }

    METHOD void add_directly(int rows) const
    {
        NO_UNROLL
        for (int place = thread_index(); place < H * W; place += THREADS) {
            const int x = place % W, y = place / W;
            u32 products = 0;

            for (int row = 0; x < w && y < h && row < rows; row++)
                for (int k = 0; k < c.w; k += 4)
                    products =
                        dp4a(unaligned_word(layout.picture_at + (y + row) * layout.picture_pitch +
                                            x + k),
                             shared<u32>(layout.template_at + row * layout.template_pitch + W + k),
                             products);
            shared<u32>(place_of_sum(x, y)) += products;
        }
    }

    /* Each row is turned by some words, so that the lanes of a warp add to different banks. */
    static METHOD int place_of_sum(u32 x, u32 y)
    {
        return 4 * (y * W + (x + y % 4 * 8 + y / 4 % 2) % W);
    }

    /* Adds the products of one byte of the template and one of the picture, at their weight. */
    METHOD void add_products(u64 *totals, int template_byte, int picture_byte)
    {
        NO_UNROLL
        for (int first = 0; first < c.h; first += layout.band) {
            const int rows = LFV_MIN(layout.band, c.h - first);

            load_template(first, rows, template_byte, !template_byte && !picture_byte);
            load_picture(first, rows, picture_byte);
            syncthreads();
            if (LFV_ARCH >= 75 && a.has_tensor_cores)
                add_by_tensor_cores(rows);
            else
                add_directly(rows);
            syncthreads();
        }
        UNROLL
        for (int k = 0; k < OWN; k++) {
            const u32 place = thread_index() + k * THREADS;

            totals[k] += (u64)shared<u32>(place_of_sum(place % W, place / W))
                         << 8 * (template_byte + picture_byte);
            shared<u32>(place_of_sum(place % W, place / W)) = 0;
        }
    }

    METHOD LFVNorm template_norm() const
    {
        u64 all_squares = warp_sum_64(squares);
        u32 all = warp_sum(sum);

        if (THREADS > 32) {
            const int at = layout.norms_at;

            if (!lane_index()) {
                shared<u32>(at + 16 * warp_index()) = all;
                shared<u64>(at + 16 * warp_index() + 8) = all_squares;
            }
            syncthreads();
            all = warp_sum(lane_index() < THREADS / 32 ? shared<u32>(at + 16 * lane_index()) : 0);
            all_squares = warp_sum_64(
                lane_index() < THREADS / 32 ? shared<u64>(at + 16 * lane_index() + 8) : 0);
        }
        return lfv_norm(c.w * c.h, all, all_squares);
    }

    METHOD void run()
    {
        const int span_w = lfv_correlation_span_w(&c);
        const LFVNorm *norms = (const LFVNorm *)of_frame(a.norms) +
                               (size_t)(j * c.step + top) * span_w + i * c.step + left;
        float *scores = (float *)of_frame(a.scores) +
                        (size_t)(j * c.across + i) * lfv_correlation_places(&c) + top * c.places_w +
                        left;
        u64 totals[OWN] = {};
        LFVNorm under[OWN];

        for (int at = 16 * thread_index(); at < layout.picture_at; at += 16 * THREADS)
            shared<Words<4>>(at) = {};
        syncthreads();
        pdl_wait();
        NO_UNROLL
        for (int k = 0; k < c.template_bytes * c.picture_bytes; k++)
            add_products(totals, k & (c.template_bytes - 1), k >> (c.template_bytes - 1));
        UNROLL
        for (int k = 0; k < OWN; k++) {
            const u32 place = thread_index() + k * THREADS;

            under[k] =
                norms[LFV_MIN((int)(place / W), h - 1) * span_w + LFV_MIN((int)(place % W), w - 1)];
        }
        const LFVNorm own = template_norm();

        UNROLL
        for (int k = 0; k < OWN; k++) {
            const u32 place = thread_index() + k * THREADS;
            const int x = place % W, y = place / W;

            if (x < w && y < h)
                scores[y * c.places_w + x] = lfv_score(c.w * c.h, totals[k], own, under[k]);
        }
    }
};

#define CORRELATE_KERNEL(name, H, W, THREADS, BLOCKS)                                 \
    KERNEL_WITH_OCCUPANCY(THREADS, BLOCKS) correlate_##name(const LFVCorrelateArgs a) \
    {                                                                                 \
        Correlation<H, W, THREADS>{ a }.run();                                        \
    }

LFV_CORRELATE_TILES(CORRELATE_KERNEL)
