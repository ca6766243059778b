/*
 * An example: measures a camera's buffers where they lie, and gives each back when the graph is
 * done with it. The camera here is a ring of three buffers, in which a square moves.
 *
 *     cc camera_buffers.c $(pkg-config --cflags --libs libavfilter libavutil) -o camera_buffers
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include <stdio.h>
#include <string.h>

#include <libavfilter/avfilter.h>
#include <libavfilter/buffersink.h>
#include <libavfilter/buffersrc.h>
#include <libavfilter/lavfi_vision.h>

#define WIDTH   300
#define HEIGHT  200
#define PITCH   333
#define BUFFERS 3
#define GRAPH \
    "buffer@in=video_size=300x200:pix_fmt=gray:time_base=1/100,centroid=127,buffersink@out"

typedef struct Camera {
    uint8_t buffer[BUFFERS][HEIGHT][PITCH];
    int returned;
} Camera;

/* Stands for the camera's call that waits for a picture. */
static uint8_t *grab(Camera *camera, int n)
{
    uint8_t(*rows)[PITCH] = memset(camera->buffer[n % BUFFERS], 0, sizeof(*camera->buffer));

    for (int y = 90; y <= 110; y++)
        memset(&rows[y][40 + 10 * n], 255, 21);
    return rows[0];
}

/* And for the one that queues a buffer again. The last reference to the frame calls it. */
static void give_back(void *camera, uint8_t *buffer)
{
    ((Camera *)camera)->returned++;
}

static int wrap(AVFrame *frame, Camera *camera, uint8_t *buffer, int64_t pts)
{
    frame->format = AV_PIX_FMT_GRAY8;
    frame->width = WIDTH;
    frame->height = HEIGHT;
    frame->pts = pts;
    frame->data[0] = buffer;
    frame->linesize[0] = PITCH;
    /* A frame without a buf would be copied. READONLY keeps filters from drawing in it. */
    frame->buf[0] =
        av_buffer_create(buffer, HEIGHT * PITCH, give_back, camera, AV_BUFFER_FLAG_READONLY);
    return frame->buf[0] ? 0 : AVERROR(ENOMEM);
}

static int print_centroid(const AVFrame *frame, const Camera *camera)
{
    LFVRecordObject object;
    LFVRecord record;
    const int ret = lfv_record_find(&record, frame, LFV_RECORD_CENTROID);

    /* A measurement passes on the frame that it was given. */
    for (int i = 0; ret >= 0 && i < BUFFERS; i++)
        if (frame->data[0] == camera->buffer[i][0] && lfv_record_object(&object, &record, 0) >= 0)
            printf("frame %d in buffer %d: %.2f %.2f\n", (int)frame->pts, i, object.x, object.y);
    return ret;
}

int main(void)
{
    static Camera camera;
    AVFilterGraph *graph = avfilter_graph_alloc();
    AVFrame *frame = av_frame_alloc();
    int ret =
        graph && frame ? avfilter_graph_parse_ptr(graph, GRAPH, NULL, NULL, NULL) : AVERROR(ENOMEM);

    if (ret >= 0)
        ret = avfilter_graph_config(graph, NULL);
    for (int n = 0; ret >= 0 && n < 8; n++) {
        AVFilterContext *in = avfilter_graph_get_filter(graph, "buffer@in");
        AVFilterContext *out = avfilter_graph_get_filter(graph, "buffersink@out");

        if ((ret = wrap(frame, &camera, grab(&camera, n), n)) >= 0 &&
            (ret = av_buffersrc_add_frame(in, frame)) >= 0 &&
            (ret = av_buffersink_get_frame(out, frame)) >= 0)
            ret = print_centroid(frame, &camera);
        av_frame_unref(frame);
    }
    if (ret < 0)
        fprintf(stderr, "camera_buffers: %s\n", av_err2str(ret));
    printf("%d buffers returned\n", camera.returned);
    av_frame_free(&frame);
    avfilter_graph_free(&graph);
    return ret < 0;
}
