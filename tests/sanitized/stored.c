/*
 * Records as a user has stored them in a video. The files are never to be made again.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include <libavfilter/buffersink.h>
#include <libavutil/avstring.h>
#include <libavutil/mem.h>

#include "tests/api/source.h"
#include "tests.h"

typedef struct Known {
    int id, region, merged;
    unsigned area;
    double x, y;
    int peak_x, peak_y;
} Known;

/* It is empty if the file does not open. */
static AVFrame *first_frame(const char *file)
{
    char *text = must(av_asprintf("decode='%s',buffersink@out", data_file(file)));
    AVFilterGraph *graph = must(avfilter_graph_alloc());
    AVFrame *frame = must(av_frame_alloc());

    if (avfilter_graph_parse_ptr(graph, text, NULL, NULL, NULL) < 0 ||
        avfilter_graph_config(graph, NULL) < 0 ||
        av_buffersink_get_frame(avfilter_graph_get_filter(graph, "buffersink@out"), frame) < 0)
        printf("# %s does not open\n", file);
    avfilter_graph_free(&graph);
    av_free(text);
    return frame;
}

static int check_record(const AVFrame *frame, int kind, const Known *known, int count)
{
    LFVRecordObject o;
    LFVRecord record;

    EXPECT(lfv_record_find(&record, frame, kind) >= 0 && record.version == 2 &&
               record.flags & LFV_RECORD_REGIONS && record.nb_objects == count,
           "the header of kind %d", kind);
    for (int i = 0; i < count; i++, known++)
        EXPECT(lfv_record_object(&o, &record, i) >= 0 && o.id == known->id &&
                   o.region == known->region && o.merged == known->merged &&
                   o.area == known->area && o.x == known->x && o.y == known->y &&
                   o.peak_x == known->peak_x && o.peak_y == known->peak_y,
               "object %d of kind %d", i, kind);
    return 0;
}

/*
 * The picture is 64x32, with squares of 8x8 at (10, 4), (18, 4) and (44, 20). It went through
 * centroid=grid=2x1,blobs=grid=2x1:count=3.
 */
int test_records_of_version_2(void)
{
    static const Known centroids[] = {
        { 1, 1, 0, 128, 17.5, 7.5, 10, 4 },
        { 2, 2, 0, 64, 47.5, 23.5, 44, 20 },
    };
    static const Known blobs[] = {
        { 0, 1, 1, 64, 21.5, 7.5, 0, 0 },
        { 1, 2, 0, 64, 47.5, 23.5, 0, 0 },
        { 2, 1, 1, 64, 13.5, 7.5, 0, 0 },
    };
    AVFrame *frame = first_frame("records-v2.h264");
    const int failed = check_record(frame, LFV_RECORD_CENTROID, centroids, 2) ||
                       check_record(frame, LFV_RECORD_BLOBS, blobs, 3);

    av_frame_free(&frame);
    return failed;
}

static int check_features(const AVFrame *frame)
{
    static const int outline[][2] = { { 10, 4 }, { 10, 5 }, { 10, 6 }, { 11, 6 },
                                      { 12, 6 }, { 12, 5 }, { 12, 4 }, { 11, 4 } };
    LFVRecordObject square, dot;
    LFVRecord record;
    int64_t x, y;

    EXPECT(lfv_record_find(&record, frame, LFV_RECORD_BLOBS) >= 0 && record.version == 3 &&
               record.flags == (LFV_RECORD_SHAPE | LFV_RECORD_OUTLINES | LFV_RECORD_INTENSITY) &&
               record.nb_points == 9 && !record.outlines_left_out,
           "the header");
    EXPECT(lfv_record_object(&square, &record, 0) >= 0 && square.perimeter == 8 &&
               square.hull_area == 4 && square.min == 10 && square.mean == 11 && square.max == 12,
           "the square");
    for (int i = 0; i < LFV_COUNT(outline); i++)
        EXPECT(lfv_record_outline_point(&x, &y, &record, &square, i) >= 0 && x == outline[i][0] &&
                   y == outline[i][1],
               "point %d", i);
    EXPECT(lfv_record_object(&dot, &record, 1) >= 0 && dot.perimeter == 0 && dot.mean == 40 &&
               lfv_record_outline_point(&x, &y, &record, &dot, 0) >= 0 && x == 40 && y == 20,
           "the dot");
    return 0;
}

/*
 * The picture has a square of 3x3 at (10, 4) and a dot at (40, 20). It went through
 * blobs=shape=1:outline=1:intensity=1, with a second input whose level is x.
 */
int test_records_of_version_3(void)
{
    AVFrame *frame = first_frame("records-v3.h264");
    const int failed = check_features(frame);

    av_frame_free(&frame);
    return failed;
}
