/*
 * Records as a user has stored them in a video. The files are never to be made again.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include <libavfilter/buffersink.h>
#include <libavutil/avstring.h>
#include <libavutil/intreadwrite.h>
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

static int check_rectangle(const AVFrame *frame, int kind)
{
    LFVRecordObject o;
    LFVRecord record;

    EXPECT(lfv_record_find(&record, frame, kind) >= 0 && record.version == 1 &&
               record.nb_objects == 1 && record.depth == 8 && record.width == frame->width,
           "the header of kind %d", kind);
    EXPECT(lfv_record_object(&o, &record, 0) >= 0 && o.x1 == 10 && o.y1 == 20 && o.x2 == 16 &&
               o.y2 == 24 && o.area == 35 && o.x == 13 && o.y == 22 && o.major == 2 && !o.angle &&
               o.m10 == 13 * (int64_t)o.mass && o.m11.low == 13 * 22 * o.mass &&
               o.m20.low == (13 * 13 + 4) * o.mass && !o.region && isnan(o.perimeter),
           "the object of kind %d", kind);
    EXPECT(kind != LFV_RECORD_CENTROID || (o.peak_x == 10 && o.peak_y == 20), "the peak");
    return 0;
}

/* The picture has a rectangle of 7x5 at (10, 20). */
int test_records_of_version_1(void)
{
    AVFrame *frame = first_frame("records-v1.h264");
    const int failed =
        check_rectangle(frame, LFV_RECORD_CENTROID) || check_rectangle(frame, LFV_RECORD_BLOBS);

    av_frame_free(&frame);
    return failed;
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

static int check_features(const AVFrame *frame, int version)
{
    static const int outline[][2] = { { 10, 4 }, { 10, 5 }, { 10, 6 }, { 11, 6 },
                                      { 12, 6 }, { 12, 5 }, { 12, 4 }, { 11, 4 } };
    LFVRecordObject square, dot;
    LFVRecord record;
    int64_t x, y;

    EXPECT(lfv_record_find(&record, frame, LFV_RECORD_BLOBS) >= 0 && record.version == version &&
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
    const int failed = check_features(frame, 3);

    av_frame_free(&frame);
    return failed;
}

/* The same picture and graph. */
int test_records_of_version_4(void)
{
    AVFrame *frame = first_frame("records-v4.h264");
    const int failed = check_features(frame, 4);

    av_frame_free(&frame);
    return failed;
}

/* Gives a frame the record of one blob, with a column before the others that holds -300. */
static void add_column(AVFrame *frame, const LFVRecord *record)
{
    static const char description[] = "unheard_of:i2,";
    const size_t added = strlen(description), text = strlen(record->columns) + 1;
    const size_t size = LFV_RECORD_HEADER_SIZE + added + text + 2 + record->object_size;
    const AVFrameSideData *sd =
        must(av_frame_new_side_data(frame, AV_FRAME_DATA_SEI_UNREGISTERED, size));
    uint8_t *at = mempcpy(sd->data, record->data, LFV_RECORD_HEADER_SIZE);

    at = mempcpy(mempcpy(at, description, added), record->columns, text);
    AV_WL16(at, (uint16_t)-300);
    memcpy(at + 2, record->objects, record->object_size);
    AV_WL32(sd->data + 20, size);
}

static int check_unknown_column(AVFrame *frame, AVFrame **out, Graph *g)
{
    LFVRecordColumn column;
    LFVRecord record;

    frame_fill(frame, 30, 20, 3, 3);
    OK(graph_open(g, "blobs", frame, NULL));
    OK(graph_run(g, out, frame));
    OK(lfv_record_find(&record, *out, LFV_RECORD_BLOBS));
    add_column(frame, &record);
    graph_close(g);

    OK(lfv_record_find(&record, frame, LFV_RECORD_BLOBS));
    OK(lfv_record_find_column(&column, &record, "unheard_of"));
    EXPECT(lfv_record_value(&record, &column, 0) == -300 &&
               isnan(lfv_record_value(&record, &column, 1)),
           "the new column");
    OK(lfv_record_find_column(&column, &record, "x"));
    EXPECT(lfv_record_value(&record, &column, 0) == 31 &&
               frame_object(frame, LFV_RECORD_BLOBS).y == 21 &&
               lfv_record_find_column(&column, &record, "perimeter") == AVERROR(ENOENT),
           "the others");
    OK(graph_open(g, "follow=9:9", frame, NULL));
    OK(graph_run(g, out, frame));
    EXPECT((*out)->data[0][4 * (*out)->linesize[0] + 4] == 255 &&
               frame_object(*out, LFV_RECORD_BLOBS).x == 4,
           "follow has missed the blob");
    return 0;
}

/* A later release may add one without a new version. */
int test_records_with_unknown_column(void)
{
    AVFrame *frame = frame_new(AV_PIX_FMT_GRAY8, 40, 30), *out = NULL;
    Graph g = { 0 };
    const int failed = check_unknown_column(frame, &out, &g);

    graph_close(&g);
    av_frame_free(&frame);
    av_frame_free(&out);
    return failed;
}
