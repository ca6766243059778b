/*
 * Seeded fuzzing of everything that the project parses.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include <math.h>

#include <libavutil/avstring.h>
#include <libavutil/mem.h>
#include <libavutil/opt.h>

#include "vision/base/parse.h"
#include "tests.h"
#include "tools/random.h"

#define COMMANDS 40 /* to one graph */

static uint64_t seed = 1;

static int pick(int low, int high)
{
    return lfv_random_in(&seed, low, high);
}

int fuzz_rounds(int count)
{
    const char *factor = getenv("FUZZ_FACTOR");

    return count * (factor ? (int)strtol(factor, NULL, 10) : 1);
}

/* In a block of its own size, so that a read past its end is seen. */
static char *random_text(void)
{
    static const char *const pieces[] = {
        "0",   "1",        "1",     "3",      "5",    "01",   "11",
        "255", "256",      "|",     "|",      " ",    " ",    "x",
        "X",   ".",        ",",     "-",      "+",    "e",    "\t",
        "nan", "inf",      "1e308", "1e-320", "0.25", "otsu", "99999999999999999999",
        "0x1", "\xC3\xA9", "%s",
    };
    int count = pick(0, 40) ? pick(0, 6) : pick(200, 700), narrow = pick(0, 1);
    char text[16384] = "";

    for (int i = 0; i < count; i++)
        av_strlcat(text, pieces[pick(0, narrow ? 12 : LFV_COUNT(pieces) - 1)], sizeof(text));
    return must(av_strdup(text));
}

static int check_parsers(const char *text)
{
    static LFVMask mask;
    double values[8];
    LFVError err;
    int w, h, digits = 0, count = lfv_parse_list("option", text, values, 8, &err);

    EXPECT(count < 0 ? av_strstart(err.text, "option: ", NULL)
                     : count && count <= 8 && !strchr(text, ','),
           "list '%s'", text);
    for (int i = 0; i < count; i++)
        EXPECT(isfinite(values[i]), "list '%s'", text);
    if (lfv_parse_size("option", text, &w, &h, 255, &err) >= 0)
        EXPECT(w >= 1 && w <= 255 && h >= 1 && h <= 255 && !strpbrk(text, ".,-"), "size '%s'",
               text);
    for (const char *c = text; *c; c++)
        digits += !strchr("| \t", *c);
    if (lfv_parse_mask("option", text, &mask, &err) >= 0)
        EXPECT(mask.w * mask.h == digits && strchr(text, '1'), "mask '%s'", text);
    return 0;
}

int fuzz_parsers(void)
{
    int failed = 0;

    for (int n = fuzz_rounds(30000); n && !failed; n--) {
        char *text = random_text();

        failed = check_parsers(text);
        av_free(text);
    }
    return failed;
}

static const AVOption *random_option(const AVFilterContext *filter)
{
    const AVOption *chosen = NULL;
    int seen = 0;

    for (const AVOption *o = NULL; (o = av_opt_next(filter->priv, o));)
        if (o->type != AV_OPT_TYPE_CONST && !pick(0, seen++))
            chosen = o;
    return must((void *)chosen);
}

/* Whatever is taken must run, and whatever is refused must change neither options nor output. */
static int command_filter(const char *text, AVFrame *frame, AVBufferRef *device, int stateless)
{
    AVFrame *out = NULL;
    uint32_t last = 0;
    Graph g;
    int good = graph_open(&g, text, frame, device) >= 0;

    for (int n = 0; good && n < COMMANDS; n++) {
        AVFilterContext *filter = g.sink->inputs[0]->src;
        const AVOption *o = random_option(filter);
        char *value = pick(0, 3) ? random_text()
                                 : av_asprintf("%.0f", pick(0, 1) ? o->min : fmin(o->max, 40));
        char *before = NULL, *after = NULL;
        int refused;

        av_opt_serialize(filter->priv, 0, 0, &before, '=', ':');
        /* Many iterations of a large mask are valid, and only slow. */
        refused = (!strcmp(o->name, "iterations") && strlen(value) > 1) ||
                  avfilter_process_command(filter, o->name, value, NULL, 0, 0) < 0;
        av_opt_serialize(filter->priv, 0, 0, &after, '=', ':');
        good = graph_run(&g, &out, frame) >= 0 &&
               (!refused ||
                (!strcmp(before, after) && (!n || !stateless || last == frame_checksum(out))));
        if (good)
            last = frame_checksum(out);
        else
            printf("# %s after %s=%s\n", text, o->name, value);
        av_free(value);
        av_free(before);
        av_free(after);
    }
    av_frame_free(&out);
    graph_close(&g);
    return !good;
}

static int command_example(const char *example, AVBufferRef *device, int stateless)
{
    /* A CUDA frame holds the first two. */
    static const enum AVPixelFormat formats[] = { AV_PIX_FMT_NV12, AV_PIX_FMT_P010,
                                                  AV_PIX_FMT_GRAY16BE, AV_PIX_FMT_RGB24 };
    int failed = 0;

    for (int n = fuzz_rounds(device ? 2 : 8); n && !failed; n--) {
        AVFrame *frame = frame_new(formats[n % (device ? 2 : 4)], pick(12, 30), pick(12, 30));

        frame_fill(frame, 3, 4, 5, 6);
        failed = command_filter(example, frame, device, stateless);
        av_frame_free(&frame);
    }
    return failed;
}

static int command_software(const Suite *suite, const char *example)
{
    return has_our_twin(example) && command_example(example, NULL, !suite->stateful);
}

int fuzz_commands(void)
{
    return for_each_example(command_software);
}

/* The stand-in is told to skip the kernels, so this tries only the launchers. */
static int command_cuda(const Suite *suite, const char *example)
{
    const LFVStandIn *driver = reset_driver(0);
    AVBufferRef *device = NULL;
    int failed = av_hwdevice_ctx_create(&device, AV_HWDEVICE_TYPE_CUDA, NULL, NULL, 0) < 0 ||
                 command_example(example, device, 0);

    av_buffer_unref(&device);
    return failed || driver->misuses || driver->abandoned;
}

int fuzz_cuda_commands(void)
{
    return for_each_example(command_cuda);
}

/* These are no commands, so each text gets a graph. It is refused at set-up, or else it runs. */
int fuzz_fixed_options(void)
{
    static const char *const graphs[] = {
        "centroid=grid",
        "centroid=roi_shape=ellipse:output=preview:grid",
        "blobs=count",
        "blobs=count=2:edge=drop:grid",
        "blobs=grid=2:roi_points",
    };
    AVFrame *frame = frame_new(AV_PIX_FMT_GRAY8, 24, 16), *out = NULL;
    int failed = 0, taken = 0;

    frame_fill(frame, 3, 4, 5, 6);
    for (int n = fuzz_rounds(3000); n && !failed; n--) {
        char *value = random_text();
        char *text = must(av_asprintf("%s='%s'", graphs[n % LFV_COUNT(graphs)], value));
        Graph g;

        if (graph_open(&g, text, frame, NULL) >= 0) {
            taken++;
            if ((failed = graph_run(&g, &out, frame) < 0))
                printf("# %s\n", text);
        }
        graph_close(&g);
        av_free(text);
        av_free(value);
    }
    av_frame_free(&frame);
    av_frame_free(&out);
    return failed || !taken;
}

static int check_reader(const uint8_t *data, size_t size, size_t whole)
{
    LFVRecordObject object;
    LFVRecord record;
    int ret = lfv_record_parse(&record, data, size), count = 0;

    EXPECT(ret < 0 || size == whole, "a record of %zu bytes was taken at %zu", whole, size);
    if (size >= 18 && !memcmp(data, LFV_RECORD_UUID, 16) &&
        (data[16] > LFV_RECORD_VERSION || data[17]))
        EXPECT(ret == AVERROR_PATCHWELCOME, "a later version gives %d", ret);
    for (int64_t x, y; lfv_record_object(&object, &record, count) >= 0; count++)
        lfv_record_outline_point(&x, &y, &record, &object, object.outline_length - 1);
    lfv_record_column_sum(&record, record.width - 1);
    lfv_record_row_sum(&record, record.height - 1);
    EXPECT(ret >= 0 || !count, "a refused record has objects");
    return 0;
}

/* Damaged records go to the reader, and on through the filters that use records. */
static int fuzz_records_of(const char *graph)
{
    AVFrame *frame = frame_new(AV_PIX_FMT_GRAY8, 24, 16), *good = NULL, *out = NULL;
    Graph g;
    int failed, ret = 0;

    frame_fill(frame, 3, 4, 5, 6);
    frame_fill(frame, 15, 2, 3, 3);
    failed = graph_open(&g, graph, frame, NULL) < 0 || graph_run(&g, &good, frame) < 0;
    for (int n = fuzz_rounds(15000), first = 1; n && !failed; n--, first = 0) {
        const AVFrameSideData *original = good->side_data[pick(0, 1)];
        size_t size = pick(0, 2) ? original->size : (size_t)pick(0, (int)original->size);
        AVBufferRef *bytes = must(av_buffer_alloc(size));

        memcpy(bytes->data, original->data, size);
        for (int i = size == original->size ? pick(0, 6) : 0; i; i--)
            bytes->data[pick(14, (int)size - 1)] = pick(0, 1) ? 255 : pick(0, 255);
        failed = check_reader(bytes->data, size, original->size);
        av_frame_remove_side_data(frame, AV_FRAME_DATA_SEI_UNREGISTERED);
        must(av_frame_new_side_data_from_buf(frame, AV_FRAME_DATA_SEI_UNREGISTERED, bytes));
        if (n % 8 && !first)
            continue;
        if (first || ret < 0) {
            graph_close(&g);
            failed |= graph_open(&g, "drawmarks=+outline+fill:trail=2,follow=smooth=0.5,centroid",
                                 frame, NULL) < 0;
        }
        ret = graph_run(&g, &out, frame);
        failed |= ret < 0 && ret != AVERROR_INVALIDDATA && ret != AVERROR_PATCHWELCOME;
    }
    av_frame_free(&frame);
    av_frame_free(&good);
    av_frame_free(&out);
    graph_close(&g);
    return failed;
}

int fuzz_records(void)
{
    return fuzz_records_of("centroid=projections=1,blobs=track=1") ||
           fuzz_records_of("centroid=grid=2x2,blobs=grid=2x1:count=3") ||
           fuzz_records_of("centroid,blobs=shape=1:outline=1");
}
