/*
 * Records as a user has stored them in a video. The file is never to be made again.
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
    char *text = must(av_asprintf("decode='%s',buffersink@out", data_file("records-v2.h264")));
    AVFilterGraph *graph = must(avfilter_graph_alloc());
    AVFrame *frame = must(av_frame_alloc());
    int failed =
        avfilter_graph_parse_ptr(graph, text, NULL, NULL, NULL) < 0 ||
        avfilter_graph_config(graph, NULL) < 0 ||
        av_buffersink_get_frame(avfilter_graph_get_filter(graph, "buffersink@out"), frame) < 0 ||
        check_record(frame, LFV_RECORD_CENTROID, centroids, 2) ||
        check_record(frame, LFV_RECORD_BLOBS, blobs, 3);

    av_frame_free(&frame);
    avfilter_graph_free(&graph);
    av_free(text);
    return failed;
}
