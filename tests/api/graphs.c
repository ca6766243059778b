/*
 * Runs the tests of whole graphs, and holds those about frames.
 *
 * usage: graphs [PART_OF_NAME]
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include <math.h>

#include <libavutil/mastering_display_metadata.h>
#include <libavutil/opt.h>

#include "tests.h"
#include "tests/stand-in/stand-in.h"

static int count_white(const AVFrame *frame)
{
    int count = 0;

    for (int y = 0; y < frame->height; y++)
        for (int x = 0; x < frame->width; x++)
            count += frame->data[0][y * frame->linesize[0] + x] == 255;
    return count;
}

static int test_input_is_kept(AVBufferRef *device)
{
    AVFrame *frame = frame_new(AV_PIX_FMT_GRAY8, 2592, 1944), *in, *out = NULL;
    uint32_t before;
    Graph g;

    for (int i = 0; i < 2592 * 1944; i += 10)
        frame_fill(frame, i % 2592, i / 2592, 1, 1);
    before = frame_checksum(frame);
    OK(graph_open(&g, "dilate%=3,centroid%=254", frame, device));
    OK(graph_upload(&g, &in, frame));
    for (int run = 0; run < (device && is_emulated() ? 3 : 1000); run++) {
        OK(graph_pass(&g, &out, in));
        EXPECT(frame_object(out, LFV_RECORD_CENTROID).area == 3525768, "in run %d", run);
    }
    OK(frame_download(&out));
    OK(frame_download(&in));
    EXPECT(count_white(out) == 3525768 && frame_checksum(in) == before, "%d white pixels",
           count_white(out));
    av_frame_free(&frame);
    av_frame_free(&in);
    av_frame_free(&out);
    graph_close(&g);
    return 0;
}

static int test_properties(AVBufferRef *device)
{
    AVFrame *frame = frame_new(AV_PIX_FMT_P010, 64, 48), *out = NULL;
    AVMasteringDisplayMetadata *mastering =
        must(av_mastering_display_metadata_create_side_data(frame));
    AVFrameSideData *sd = must(av_frame_new_side_data(frame, AV_FRAME_DATA_SEI_UNREGISTERED, 30));
    Graph g;

    memset(sd->data, 7, sd->size);
    mastering->max_luminance = (AVRational){ 1000, 1 };
    frame->colorspace = AVCOL_SPC_BT2020_NCL;
    frame->color_primaries = AVCOL_PRI_BT2020;
    frame->color_trc = AVCOL_TRC_SMPTE2084;
    frame->color_range = AVCOL_RANGE_JPEG;
    frame->sample_aspect_ratio = (AVRational){ 4, 3 };
    frame->flags = AV_FRAME_FLAG_INTERLACED;
    frame->pts = 77;
    frame->duration = 3;
    av_dict_set(&frame->metadata, "other", "kept", 0);
    OK(graph_open(&g,
                  "gaussian%,scalespace%=1|2:mode=dog,separable%,dilate%,erode%,morphology%,"
                  "binarize%,background%,"
                  "centroid%,blobs%,centroid%,split,copymarks,drawmarks%,follow%",
                  frame, device));
    OK(graph_run(&g, &out, frame));
    EXPECT(out->colorspace == frame->colorspace && out->color_primaries == frame->color_primaries &&
               out->color_trc == frame->color_trc && out->color_range == frame->color_range,
           "colour tags");
    EXPECT(out->sample_aspect_ratio.num == 4 && out->pts == 77 && out->duration == 3 &&
               out->flags == frame->flags && av_dict_get(out->metadata, "other", NULL, 0),
           "times, flags or metadata");
    sd = av_frame_get_side_data(out, AV_FRAME_DATA_MASTERING_DISPLAY_METADATA);
    EXPECT(sd && !memcmp(sd->data, frame->side_data[0]->data, sd->size), "mastering data");
    /* That, the other SEI, and one record of each kind. */
    EXPECT(out->nb_side_data == 4, "%d side data", out->nb_side_data);
    av_frame_free(&frame);
    av_frame_free(&out);
    graph_close(&g);
    return 0;
}

static int test_crop_fields(AVBufferRef *device)
{
    AVFrame *frame = frame_new(AV_PIX_FMT_NV12, 100, 60), *out = NULL;
    LFVRecordObject found;
    Graph g;

    /* One dot in the picture's corner, and one just outside it. */
    frame_fill(frame, 21, 11, 1, 1);
    frame_fill(frame, 30, 10, 1, 1);
    frame->crop_left = 21;
    frame->crop_top = 11;
    frame->crop_right = 8;
    frame->crop_bottom = 3;
    OK(graph_open(&g, "dilate%=3,centroid%", frame, device));
    OK(graph_run(&g, &out, frame));
    found = frame_object(out, LFV_RECORD_CENTROID);
    EXPECT(found.area == 4 && found.x == 0.5 && found.y == 0.5, "area %d", (int)found.area);
    EXPECT(out->width == 100 && out->crop_left == 21 && out->crop_bottom == 3 &&
               count_white(out) == 5,
           "margins");
    graph_close(&g);
    OK(graph_open(&g, "convert%=yuv444p", frame, device));
    OK(graph_run(&g, &out, frame));
    EXPECT(out->format == AV_PIX_FMT_YUV444P && count_white(out) == 2, "margins are not converted");
    frame->crop_right = 79;
    EXPECT(graph_run(&g, &out, frame) == AVERROR(EINVAL), "an empty picture was taken");
    av_frame_free(&frame);
    av_frame_free(&out);
    graph_close(&g);
    return 0;
}

static int test_commands(AVBufferRef *device)
{
    static const struct {
        const char *target, *option, *value;
        int taken, area;
    } steps[] = {
        { "d", "size", "5", 1, 25 },         { "d", "size", "256", 0, 25 },
        { "d", "anchor_x", "5", 0, 25 },     { "d", "iterations", "2", 1, 81 },
        { "d", "iterations", "nan", 0, 81 }, { "d", "shape", "cross", 1, 33 },
        { "d", "size", "4", 0, 33 },         { "c", "threshold", "1,5", 0, 33 },
        { "c", "roi_x", "64", 0, 33 },       { "c", "stats_file", "x", 0, 33 },
        { "s", "sigmas", "1|2", 0, 33 },     { "c", "roi_x", "33", 1, 12 },
        { "d", "enable", "0", 1, 0 },
    };
    AVFrame *frame = frame_new(AV_PIX_FMT_GRAY8, 64, 64), *out = NULL;
    Graph g;

    frame_fill(frame, 32, 32, 1, 1);
    OK(graph_open(&g, "scalespace%@s=0,dilate%@d,centroid%@c", frame, device));
    for (size_t i = 0; i < sizeof(steps) / sizeof(*steps); i++) {
        int taken = 0;

        for (unsigned k = 0; k < g.graph->nb_filters; k++) {
            const char *label = strchr(g.graph->filters[k]->name, '@');

            if (label && !strcmp(label + 1, steps[i].target))
                taken = avfilter_process_command(g.graph->filters[k], steps[i].option,
                                                 steps[i].value, NULL, 0, 0) >= 0;
        }
        OK(graph_run(&g, &out, frame));
        EXPECT(taken == steps[i].taken &&
                   (int)frame_object(out, LFV_RECORD_CENTROID).area == steps[i].area,
               "%s %s gives area %d", steps[i].option, steps[i].value,
               (int)frame_object(out, LFV_RECORD_CENTROID).area);
    }
    av_frame_free(&frame);
    av_frame_free(&out);
    graph_close(&g);
    return 0;
}

/* No text gives a NaN, but a call can. */
static int test_nan(AVBufferRef *device)
{
    AVFrame *frame = frame_new(AV_PIX_FMT_GRAY8, 8, 8);
    AVFilterContext *filter;
    Graph g;

    OK(graph_open(&g, "separable%", frame, device));
    filter = g.sink->inputs[0]->src;
    OK(av_opt_set_double(filter->priv, "scale", NAN, 0));
    EXPECT(avfilter_process_command(filter, "bias", "1", NULL, 0, 0) < 0, "a NaN was planned with");
    av_frame_free(&frame);
    graph_close(&g);
    return 0;
}

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        Test *run;
        int gpu_only;
    } tests[] = {
        { "repeated dilations leave the input alone", test_input_is_kept, 0 },
        { "properties survive every filter", test_properties, 0 },
        { "crop fields", test_crop_fields, 0 },
        { "commands", test_commands, 0 },
        { "an option set to NaN", test_nan, 0 },
        { "50 objects keep their identities", test_identities, 0 },
        { "records hold exact moments", test_records, 0 },
        { "an outline too long for a record", test_outlines, 0 },
        { "other filters' boxes are filled", test_foreign_boxes, 0 },
        { "records come back from H.264", test_encoding, 0 },
        { "stats files go on or start anew", test_stats_modes, 0 },
        { "ids go on only in a graph that is rebuilt", test_rebuilt_graphs, 0 },
        { "numbers ignore the locale", test_locale, 0 },
        { "16 graphs on 16 threads", test_threads, 0 },
        { "soak", test_soak, 0 },
        { "two contexts", test_contexts, 1 },
        { "many graphs leak nothing", test_leaks, 1 },
    };
    AVBufferRef *device = NULL;
    int failed = 0;

    av_log_set_level(getenv("V") ? AV_LOG_INFO : AV_LOG_QUIET);
    if (avfilter_get_by_name("gaussian_cuda"))
        av_hwdevice_ctx_create(&device, AV_HWDEVICE_TYPE_CUDA, NULL, NULL, 0);
    for (size_t i = 0; i < sizeof(tests) / sizeof(*tests); i++) {
        for (int cuda = tests[i].gpu_only; cuda < 2; cuda++) {
            const char *absent = cuda && !device ? "no GPU" : NULL;
            char name[100];
            int ret;

            snprintf(name, sizeof(name), "graphs: %s, %s%s", tests[i].name,
                     cuda ? "CUDA" : "software", cuda ? emulation_note() : "");
            if (argc > 1 && !strstr(name, argv[1]))
                continue;
            ret = absent ? 0 : tests[i].run(cuda ? device : NULL);
            if (absent || ret == SKIPPED)
                printf("SKIP %s (%s)\n", name,
                       absent ? absent : "this machine lacks what it needs");
            else
                failed |= report(name, ret);
        }
    }
    av_buffer_unref(&device);
    return failed;
}
