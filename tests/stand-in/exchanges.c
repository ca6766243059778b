/*
 * The instructions that the 32 threads of an emulated warp carry out together.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "vision/base/common.h"
#include "emulator.h"

void exchange_shuffle(Lane *lanes)
{
    for (int i = 0; i < EMULATED_WARP; i++)
        lanes[i].result[0] = lanes[lanes[i].b[0] % EMULATED_WARP].a[0];
}

/* Combines all, which starts as 0, with the word of each lane i. */
#define REDUCTION(name, combined)                 \
    void name(Lane *lanes)                        \
    {                                             \
        uint32_t all = 0;                         \
                                                  \
        for (int i = 0; i < EMULATED_WARP; i++) { \
            const uint32_t word = lanes[i].a[0];  \
                                                  \
            all = (combined);                     \
        }                                         \
        for (int i = 0; i < EMULATED_WARP; i++)   \
            lanes[i].result[0] = all;             \
    }

REDUCTION(exchange_ballot, all | word << i)
REDUCTION(exchange_add, all + word)
REDUCTION(exchange_max, LFV_MAX(all, word))
REDUCTION(exchange_or, all | word)

void exchange_matrices(Lane *lanes)
{
    for (int i = 0; i < EMULATED_WARP; i++)
        for (int matrix = 0; matrix < 4; matrix++)
            lanes[i].result[matrix] = lanes[8 * matrix + i / 4].a[i % 4];
}

static void unpack(int16_t *bytes, uint32_t word)
{
    for (int i = 0; i < 4; i++)
        bytes[i] = (uint8_t)(word >> 8 * i);
}

/*
 * Multiplies 8 rows by 8 columns, each of 16 bytes for each of the steps. Four lanes in a row hold
 * one row and one column. A lane gets two neighbouring sums of the row that it holds a part of.
 * @param half 0 for the upper rows of a product of 16, and 1 for the lower ones
 */
LFV_INLINE void multiply(Lane *lanes, int half, int steps)
{
    int16_t rows[8][32], columns[8][32];

    for (int i = 0; i < EMULATED_WARP; i++) {
        for (int step = 0; step < steps; step++) {
            unpack(&rows[i / 4][16 * step + i % 4 * 4], lanes[i].a[2 * step + half]);
            unpack(&columns[i / 4][16 * step + i % 4 * 4], lanes[i].b[step]);
        }
    }
    for (int i = 0; i < 64; i++) {
        int sum = 0;

#pragma GCC unroll 1 /* or it would not be vectorised */
        for (int k = 0; k < 16 * steps; k++)
            sum += rows[i / 8][k] * columns[i % 8][k];
        lanes[i / 2].result[2 * half + i % 2] = sum;
    }
}

void exchange_m8n8k16(Lane *lanes)
{
    multiply(lanes, 0, 1);
}

void exchange_m16n8k32(Lane *lanes)
{
    multiply(lanes, 0, 2);
    multiply(lanes, 1, 2);
}
