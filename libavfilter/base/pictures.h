/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Pictures from a file that an option names: a background, a reference, a template or regions. */

#ifndef LFV_FILTER_BASE_PICTURES_H
#define LFV_FILTER_BASE_PICTURES_H

#include "filter.h"

typedef struct LFVPictureRequest {
    const char *option, *filename;
    int count;           ///< frames at most, spread evenly over the file
    const LFVSpec *like; ///< the video, whose size they must have
    int has_any_size;    ///< but for this
    int holds_labels;    ///< their levels are numbers, and are not converted to the video's

    /** Gets each picture, of which only the gray values count, and how many will come at most. */
    int (*take)(void *opaque, const LFVFormat *fmt, const LFVImage *image, int most);
    void *opaque;
} LFVPictureRequest;

/** Whether what has been read for one video is right for another. */
static inline int ff_lfv_has_same_pictures(const LFVSpec *a, const LFVSpec *b)
{
    return a->w == b->w && a->h == b->h && a->fmt.name == b->fmt.name &&
           a->color.matrix == b->color.matrix && a->color.range == b->color.range;
}

/** Calls take at least once, or logs why it fails. */
int ff_lfv_read_pictures(AVFilterContext *ctx, const LFVPictureRequest *request);

#endif /* LFV_FILTER_BASE_PICTURES_H */
