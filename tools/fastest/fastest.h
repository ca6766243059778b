/*
 * cuda-find-fastest-device: what is known of a device, and how it is found and told.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_TOOLS_FASTEST_FASTEST_H
#define LFV_TOOLS_FASTEST_FASTEST_H

#include <stdio.h>

#include "cuda/runtime/driver.h"

typedef struct Candidate {
    int index; ///< CUDA's, which is the one that FFmpeg takes
    char name[128];
    char uuid[48];
    char pci[24];
    size_t free_memory;
    double time,
        spread;    ///< microseconds a frame: the median, and from the 10th to the 90th percentile
    double upload; ///< GB/s from pinned memory
    LFVError problem; ///< empty if the device can be used
} Candidate;

/** Fills in the candidate, whose index is set. */
void probe_device(Candidate *c, const LFVDriver *driver, const LFVSetup *setup);

/**
 * Sorts the fastest first and the unusable last. Times within 2% are a tie, which the lower index
 * wins, so that like cards give the same answer each time.
 * @return whether any device can be used
 */
int rank_devices(Candidate *list, int count);

/* Each takes a ranked list. */
void print_table(FILE *out, const Candidate *list, int count);
void print_json(FILE *out, const Candidate *list, int count);
void print_best(FILE *out, const Candidate *list, int count);

#endif /* LFV_TOOLS_FASTEST_FASTEST_H */
