/*
 * A program as users built it against release 1.0. The header beside this file is that release's,
 * and must never change. It prints every field of the records that a graph gives.
 *
 * usage: released GRAPH     the graph starts with a source
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include <inttypes.h>

#include <libavfilter/avfilter.h>
#include <libavfilter/buffersink.h>

#include "lavfi_vision.h"
#include "tests/check.h"

static void print_record(const LFVRecord *r)
{
    LFVRecordObject o;

    printf("kind %d flags %" PRIu32 " size %dx%d depth %d objects %d left_out %" PRIu32
           " threshold %g area %" PRIu64 " peak %d %d\n",
           r->kind, r->flags, r->width, r->height, r->depth, r->nb_objects, r->left_out,
           r->threshold, r->area, r->peak_x, r->peak_y);
    for (int i = 0; lfv_record_object(&o, r, i) >= 0; i++)
        printf("id %" PRId64 " box %d %d %d %d area %" PRIu64 " mass %" PRIu64 " sums %" PRId64
               " %" PRId64 " %" PRIu64 " %" PRIu64 " %" PRIu64 " at %g %g axes %g %.4f %.4f\n",
               o.id, o.x1, o.y1, o.x2, o.y2, o.area, o.mass, o.m10, o.m01, o.m20.low, o.m11.low,
               o.m02.low, o.x, o.y, o.angle, o.major, o.minor);
    if (r->flags & LFV_RECORD_PROJECTIONS)
        printf("peak sums %" PRId64 " %" PRId64 "\n", lfv_record_column_sum(r, r->peak_x),
               lfv_record_row_sum(r, r->peak_y));
}

int main(int argc, char **argv)
{
    AVFilterGraph *graph = must(avfilter_graph_alloc());
    AVFrame *frame = must(av_frame_alloc());
    AVFilterInOut *in = NULL, *out = NULL;
    AVFilterContext *sink;

    EXPECT(argc == 2 && avfilter_graph_parse2(graph, argv[1], &in, &out) >= 0 && out &&
               avfilter_graph_create_filter(&sink, avfilter_get_by_name("buffersink"), "out", NULL,
                                            NULL, graph) >= 0 &&
               avfilter_link(out->filter_ctx, out->pad_idx, sink, 0) >= 0 &&
               avfilter_graph_config(graph, NULL) >= 0,
           "no graph");
    for (; av_buffersink_get_frame(sink, frame) >= 0; av_frame_unref(frame)) {
        for (int kind = LFV_RECORD_CENTROID; kind <= LFV_RECORD_BLOBS; kind++) {
            LFVRecord record;

            EXPECT(lfv_record_find(&record, frame, kind) >= 0, "no record of kind %d", kind);
            print_record(&record);
        }
    }
    av_frame_free(&frame);
    avfilter_inout_free(&out);
    avfilter_graph_free(&graph);
    return 0;
}
