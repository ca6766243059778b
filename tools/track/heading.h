/*
 * Tells head from tail.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_TOOLS_TRACK_HEADING_H
#define LFV_TOOLS_TRACK_HEADING_H

#include "options.h"
#include "rows.h"

/**
 * How far the bulk of a blob lies from the middle of its box in the direction of an angle, in
 * quarters of a length. That direction is the head's, if there is a tail or a pair of wings.
 */
double lopsidedness_of(LFVPoint bulk, Rectangle box, double angle, double length);

/**
 * Sets the heading of each row. It stays NaN where nothing tells, and for objects that are round.
 * @param length of a body
 */
Status find_headings(const Rows *rows, double length);

#endif /* LFV_TOOLS_TRACK_HEADING_H */
