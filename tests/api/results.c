/*
 * Records, identities and stats files, as an application meets them. It writes in the current
 * folder.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include <locale.h>
#include <math.h>

#include <libavfilter/buffersrc.h>
#include <libavutil/detection_bbox.h>

#include "tests.h"
#include "tools/random.h"

#define OBJECTS 50

/* Neighbours go opposite ways, on wavy lanes that bring them within two pixels of touching. */
static int place_object(int i, int n, int *x, int *y)
{
    int travelled = n * (3 + i % 3) + i * 7 % 40;

    *x = i % 2 ? 10 + travelled : 630 - travelled;
    *y = 10 + 9 * i + (int)lrint(sin(n / 9.0 + i));
    return n < 3 || (n + 5 * i) % 37 >= 1 + i % 4;
}

int test_identities(AVBufferRef *device)
{
    AVFrame *frame = frame_new(AV_PIX_FMT_GRAY8, 648, 480), *out = NULL;
    int64_t ids[OBJECTS];
    Graph g;

    OK(graph_open(&g, "blobs%=track=1:max_distance=8", frame, device));
    for (int n = 0; n < 115; n++) {
        int x[OBJECTS], y[OBJECTS], visible = 0;
        LFVRecordObject o;
        LFVRecord record;

        memset(frame->data[0], 0, (size_t)frame->linesize[0] * frame->height);
        for (int i = 0; i < OBJECTS; i++) {
            if (place_object(i, n, &x[i], &y[i])) {
                frame_fill(frame, x[i] - 2, y[i] - 2, 5, 5);
                visible++;
            }
        }
        OK(graph_run(&g, &out, frame));
        OK(lfv_record_find(&record, out, LFV_RECORD_BLOBS));
        EXPECT(record.nb_objects == visible && record.flags == LFV_RECORD_TRACKED,
               "%d blobs in frame %d", record.nb_objects, n);
        for (int k = 0; lfv_record_object(&o, &record, k) >= 0; k++) {
            int i = (int)lrint((o.y - 10) / 9);

            if (!n)
                ids[i] = k;
            EXPECT(o.x == x[i] && o.y == y[i] && o.id == ids[i], "object %d has id %d in frame %d",
                   i, (int)o.id, n);
        }
    }
    av_frame_free(&frame);
    av_frame_free(&out);
    graph_close(&g);
    return 0;
}

static int is_wide(LFVRecordWide got, __int128 want)
{
    return got.low == (uint64_t)want && got.high == (int64_t)(want >> 64);
}

/* A white picture has its moments in closed form, and at this size the second pass 2^64. */
int test_records(AVBufferRef *device)
{
    const __int128 w = 16384, h = 2048, top = 65535, sx = w * (w - 1) / 2, sy = h * (h - 1) / 2;
    AVFrame *frame = frame_new(AV_PIX_FMT_GRAY16, (int)w, (int)h), *out = NULL;
    LFVRecord record;
    Graph g;

    frame_fill(frame, 0, 0, (int)w, (int)h);
    OK(graph_open(&g, "centroid%=weight=intensity:projections=1,blobs%=weight=intensity", frame,
                  device));
    OK(graph_run(&g, &out, frame));
    for (int kind = LFV_RECORD_CENTROID; kind <= LFV_RECORD_BLOBS; kind++) {
        LFVRecordObject o = frame_object(out, kind);

        EXPECT(o.mass == top * w * h && o.m10 == top * sx * h && o.m01 == top * sy * w &&
                   o.x == 8191.5,
               "first moments");
        EXPECT(o.m20.high && is_wide(o.m20, top * h * sx * (2 * w - 1) / 3) &&
                   is_wide(o.m11, top * sx * sy) && is_wide(o.m02, top * w * sy * (2 * h - 1) / 3),
               "second moments of kind %d", kind);
    }
    OK(lfv_record_find(&record, out, LFV_RECORD_CENTROID));
    EXPECT(record.width == w && record.height == h && record.depth == 16 &&
               record.threshold == 32767,
           "header");
    EXPECT(lfv_record_column_sum(&record, (int)w - 1) == top * h &&
               lfv_record_row_sum(&record, 0) == top * w && lfv_record_row_sum(&record, (int)h) < 0,
           "projections");
    graph_close(&g);
    av_frame_free(&frame);

    /* A square at (90, 60) is cut out at (80, 50): its moments are those of one at (10, 10). */
    frame_fill(frame = frame_new(AV_PIX_FMT_GRAY8, 128, 96), 89, 59, 3, 3);
    OK(graph_open(&g, "centroid%,follow%=w=21:h=21", frame, device));
    OK(graph_run(&g, &out, frame));
    {
        LFVRecordObject o = frame_object(out, LFV_RECORD_CENTROID);

        EXPECT(o.x == 10 && o.y1 == 9 && o.m10 == 90 && is_wide(o.m20, 906) &&
                   is_wide(o.m11, 900) && out->data[0][9 * out->linesize[0] + 9] == 255,
               "moved record");
    }
    av_frame_free(&frame);
    av_frame_free(&out);
    graph_close(&g);
    return 0;
}

static int has_point(const LFVRecord *record, const LFVRecordObject *o, int index, int x, int y)
{
    int64_t got_x, got_y;

    return lfv_record_outline_point(&got_x, &got_y, record, o, index) >= 0 && got_x == x &&
           got_y == y;
}

/* A comb has 360,000 points, where an excerpt has room for 131,000. Beside it is a square of 3x3.
 */
int test_outlines(AVBufferRef *device)
{
    static const char *const graphs[] = {
        "blobs%=outline=1:shape=1",
        "blobs%=outline=1:shape=1,follow%=id=1:w=21:h=21",
    };
    static const int corners[][2] = { { 620, 300 }, { 9, 9 } };
    AVFrame *frame = frame_new(AV_PIX_FMT_GRAY8, 640, 600), *out = NULL;

    frame_fill(frame, 0, 0, 599, 1);
    for (int x = 0; x < 599; x += 2)
        frame_fill(frame, x, 0, 1, 600);
    frame_fill(frame, 620, 300, 3, 3);
    for (int i = 0; i < 2; i++) {
        const int x = corners[i][0], y = corners[i][1];
        LFVRecordObject comb, square;
        LFVRecord record;
        Graph g;

        OK(graph_open(&g, graphs[i], frame, device));
        OK(graph_run(&g, &out, frame));
        OK(lfv_record_find(&record, out, LFV_RECORD_BLOBS));
        OK(lfv_record_object(&comb, &record, 0));
        EXPECT(!record.outlines_left_out && record.nb_points == comb.outline_length + 8 &&
                   has_point(&record, &comb, 599, comb.x1, comb.y2),
               "the whole record, in %s", graphs[i]);
        OK(lfv_record_parse(&record, out->side_data[1]->data, out->side_data[1]->size));
        OK(lfv_record_object(&comb, &record, 0));
        OK(lfv_record_object(&square, &record, 1));
        EXPECT(record.flags & LFV_RECORD_EXCERPT && record.outlines_left_out == 1 &&
                   record.nb_points == 8,
               "the excerpt, in %s", graphs[i]);
        EXPECT(comb.outline_length == 300 * 2 * 598 + 299 * 2 + 600 &&
                   comb.outline_first == LFV_RECORD_NO_OUTLINE && comb.hull_area == 598 * 599,
               "the comb, in %s", graphs[i]);
        EXPECT(square.perimeter == 8 && square.hull_area == 4 && isnan(square.mean) &&
                   has_point(&record, &square, 0, x, y) &&
                   has_point(&record, &square, 3, x + 1, y + 2) &&
                   !has_point(&record, &square, 8, x, y),
               "the square, in %s", graphs[i]);
        graph_close(&g);
    }
    av_frame_free(&frame);
    av_frame_free(&out);
    return 0;
}

/* Some lie outside the picture or are empty, and in the later frames many overlap. */
int test_foreign_boxes(AVBufferRef *device)
{
    AVFrame *frame = frame_new(AV_PIX_FMT_GRAY8, 60, 40), *out = NULL;
    uint64_t seed = 1;
    Graph g;

    OK(graph_open(&g, "drawmarks%=fill:color=white", frame, device));
    for (int count = 1; count < 80; count++) {
        AVDetectionBBoxHeader *boxes = must(av_detection_bbox_create_side_data(frame, count));
        uint8_t want[40][60] = { 0 };

        for (int i = 0; i < count; i++) {
            AVDetectionBBox *box = av_get_detection_bbox(boxes, i);

            box->x = lfv_random_in(&seed, -20, 70);
            box->y = lfv_random_in(&seed, -20, 50);
            box->w = lfv_random_in(&seed, 0, 35);
            box->h = lfv_random_in(&seed, 0, 35);
            for (int y = FFMAX(box->y, 0); y < FFMIN(box->y + box->h, 40); y++)
                for (int x = FFMAX(box->x, 0); x < FFMIN(box->x + box->w, 60); x++)
                    want[y][x] = 255;
        }
        OK(graph_run(&g, &out, frame));
        for (int y = 0; y < 40; y++)
            EXPECT(!memcmp(out->data[0] + y * out->linesize[0], want[y], 60), "row %d of %d boxes",
                   y, count);
        av_frame_remove_side_data(frame, AV_FRAME_DATA_DETECTION_BBOXES);
    }
    av_frame_free(&frame);
    av_frame_free(&out);
    graph_close(&g);
    return 0;
}

/* Runs a new graph over one frame with a dot, and returns what the file then holds. */
static const char *write_stats(AVBufferRef *device, const char *text, int x)
{
    static char contents[1000];
    AVFrame *frame = frame_new(AV_PIX_FMT_GRAY8, 200, 8), *out = NULL;
    FILE *file;
    Graph g;

    frame_fill(frame, x, 3, 2, 1);
    frame->pts = 1;
    memset(contents, 0, sizeof(contents));
    /* Before the graph is closed: a row is in the file once its frame has left. */
    if (graph_open(&g, text, frame, device) >= 0 && graph_run(&g, &out, frame) >= 0) {
        file = must(fopen("stats.csv", "r"));
        contents[fread(contents, 1, sizeof(contents) - 1, file)] = 0;
        fclose(file);
    }
    graph_close(&g);
    av_frame_free(&frame);
    av_frame_free(&out);
    return contents;
}

#define HEADER "frame,pts_time,id,x,y,area,mass,x1,y1,x2,y2,angle,major,minor\n"
#define ROW(n, id, x, x2) \
#n ",0.250000," #id "," #x ".5000,3.0000,2,2," #x ",3," #x2 ",3,0.0000,0.5000,0.0000\n"
#define EXPECT_FILE(text, x, want) \
    EXPECT(!strcmp(got = write_stats(device, text, x), want), "%s leaves\n%s", text, got)

int test_stats_modes(AVBufferRef *device)
{
    const char *got;

    EXPECT_FILE("blobs%=track=1:stats_file=stats.csv:stats_mode=new", 10, HEADER ROW(0, 0, 10, 11));
    EXPECT_FILE("blobs%=track=1:stats_file=./stats.csv", 12,
                HEADER ROW(0, 0, 10, 11) ROW(1, 0, 12, 13));
    EXPECT_FILE("centroid%=stats_file=stats.csv", 12, "");
    EXPECT_FILE("blobs%=track=1:stats_file=stats.csv", 150,
                HEADER ROW(0, 0, 10, 11) ROW(1, 0, 12, 13) ROW(2, 1, 150, 151));
    remove("stats.csv");
    EXPECT_FILE("blobs%=track=1:stats_file=stats.csv", 150, HEADER ROW(3, 1, 150, 151));
    EXPECT_FILE("blobs%=track=1:stats_file=stats.csv:stats_mode=new", 150,
                HEADER ROW(0, 0, 150, 151));

    /* Once its series has been let go, a file is neither continued wrongly nor emptied. */
    for (int i = 0; i < 17; i++) {
        char text[64];

        snprintf(text, sizeof(text), "blobs%%=stats_file=%d.csv:stats_mode=new", i);
        EXPECT_FILE(text, 10, HEADER ROW(0, 0, 150, 151));
    }
    EXPECT_FILE("blobs%=track=1:stats_file=stats.csv", 10, "");
    EXPECT_FILE("null", 10, HEADER ROW(0, 0, 150, 151));
    return 0;
}

/* The id that a new graph gives to a dot, which lies far from that of any other call. */
static int64_t first_id(AVBufferRef *device, int h, int64_t pts, int ends)
{
    static int x;
    AVFrame *frame = frame_new(AV_PIX_FMT_GRAY8, 200, h), *out = NULL;
    int64_t id = -1;
    Graph g;

    frame_fill(frame, x = (x + 10) % 200, 3, 2, 1);
    frame->pts = pts;
    if (graph_open(&g, "blobs%=track=1:max_distance=1", frame, device) >= 0 &&
        graph_run(&g, &out, frame) >= 0)
        id = frame_object(out, LFV_RECORD_BLOBS).id;
    if (ends && av_buffersrc_close(g.source, pts + 1, AV_BUFFERSRC_FLAG_PUSH) < 0)
        id = -1;
    graph_close(&g);
    av_frame_free(&frame);
    av_frame_free(&out);
    return id;
}

int test_rebuilt_graphs(AVBufferRef *device)
{
    EXPECT(first_id(device, 8, 0, 0) == 0 && first_id(device, 9, 1, 0) == 1, "a new size");
    EXPECT(first_id(device, 8, 0, 0) == 0, "another video");
    EXPECT(first_id(device, 9, 1, 1) == 1 && first_id(device, 8, 2, 0) == 0, "after the end");
    /* A new pool of CUDA frames is a change too. */
    EXPECT(device || first_id(device, 8, 3, 0) == 0, "nothing has changed");
    return 0;
}

int test_locale(AVBufferRef *device)
{
    const char *got;

    if (!setlocale(LC_NUMERIC, "de_DE.UTF-8"))
        return SKIPPED;
    EXPECT_FILE("separable%=0.75,blobs%=190.5:stats_file=stats.csv:stats_mode=new", 10,
                HEADER ROW(0, 0, 10, 11));
    setlocale(LC_NUMERIC, "C");
    return 0;
}
