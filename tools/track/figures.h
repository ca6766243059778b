/*
 * The pictures and charts of the report, as SVG that holds all it needs.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_TOOLS_TRACK_FIGURES_H
#define LFV_TOOLS_TRACK_FIGURES_H

#include "overview.h"

typedef struct Chart {
    const char *title, *x_label;
    double from, to;              ///< along x
    double values[MAX_INTERVALS]; ///< NaN leaves a gap
    int count;
} Chart;

Status print_paths(AVBPrint *page, const Overview *overview, const Run *run);
Status print_occupancy(AVBPrint *page, const Overview *overview, const Run *run);

/** The place of a moment with its frame number, and each object's id and heading. It may be ringed.
 */
Status print_moment(AVBPrint *page, const Moment *moment, int is_ringed, const Overview *overview,
                    const Run *run);

void print_chart(AVBPrint *page, const Chart *chart);

#endif /* LFV_TOOLS_TRACK_FIGURES_H */
