/*
 * Finds blobs in the sample, as the run will in the whole video.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_TOOLS_TRACK_DETECTION_H
#define LFV_TOOLS_TRACK_DETECTION_H

#include "vision/base/result.h"
#include "sampling.h"

/** The sigma of the blur that takes the noise out of a difference. */
#define BLUR 1.5
/** A threshold is this share of the objects' contrast. */
#define THRESHOLD_SHARE 0.4
/** A tail or a wing has this share of it, or more. */
#define FAINT_SHARE 0.2
/** Anything below this share of a body's area is a speck. */
#define SPECK_SHARE 0.25

typedef struct Blob {
    int picture; ///< its place in the sample
    LFVPoint at;
    Rectangle box;
    double area, length, width;
    double peak, excess; ///< of its difference; and the sum of that above the threshold
    /**
     * Where the edges of its outline are: 1 if all in the picture, as for an object, and 0 if all
     * in the background, as for the ghost of an object that has left.
     */
    double realness;
    int touches_border;
} Blob;

typedef struct Blobs {
    Blob *list;
    int count;
} Blobs;

/** The sample's differences of one sign from a background. It starts zeroed. */
typedef struct Comparison {
    const Sample *sample;
    const Picture *background;
    Rectangle roi;
    int sign;
    Picture *differences[MAX_SAMPLE_SIZE];
    int noise; ///< the lowest threshold that noise does not pass
} Comparison;

/** A typical one of the objects. It is all zeros if there are none. */
typedef struct Body {
    double area, length, width;
    double contrast, low_contrast; ///< the median of the peaks, and their lower quartile
} Body;

/** How far a picture is darker or lighter than another, blurred. */
Picture *difference_of(const Picture *picture, const Picture *background, int sign);

/** Fills in a comparison whose first four members are set. @param closing as in Settings */
void compare(Comparison *comparison, int closing);
void comparison_free(Comparison *comparison);

/** The highest level within the region. */
int highest_in(const Picture *picture, Rectangle roi);

/** The difference that so many pictures of the sample reach. */
int peak_difference(const Comparison *comparison, int nb_pictures);

/** A task that labels differences like this one. Its result has their runs, outlines and peaks. */
LFVTask *blob_finder(const Picture *model, Rectangle roi, int threshold);

/** Runs the finder on the difference between two pictures, and adds a blob for each of its objects.
 */
void find_blobs(Blobs *blobs, LFVTask *finder, const Picture *difference, const Picture *picture,
                const Picture *background);

/** In the order of the pictures. */
Blobs find_all_blobs(const Comparison *comparison, int threshold);
void blobs_free(Blobs *blobs);

/** @param length of a body, or UNSET */
Body typical_body(const Blobs *blobs, int nb_pictures, double length);

/** Whether a blob is no ghost, and large enough to be an object with such a body. */
int is_object(const Blob *blob, const Body *body);

#endif /* LFV_TOOLS_TRACK_DETECTION_H */
