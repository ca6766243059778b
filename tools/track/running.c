/*
 * Takes one frame after another from each output of the graph.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include <math.h>

#include "libavcodec/assumed_time.h"
#include "graph.h"
#include "marked.h"
#include "running.h"
#include "text.h"

enum Output {
    FOUND,
    FAINT,
    PICTURE,
    MARKED,
    NB_OUTPUTS,
};

typedef struct Runner {
    Run *run;
    const Command *command;
    AVFilterGraph *graph;
    AVFilterContext *sinks[NB_OUTPUTS]; ///< NULL where the graph has none
    AVFrame *frames[NB_OUTPUTS];
    MarkedFile *marked;
    Sighting sighting;
} Runner;

static int open_graph(Runner *r, AVBufferRef *gpu)
{
    static const char *const names[] = { "found", "faint", "picture", "marked" };
    char *text = running_graph(r->command);
    const int ret = graph_open(&r->graph, text, gpu);

    for (int i = 0; i < NB_OUTPUTS; i++) {
        r->sinks[i] = graph_sink(r->graph, names[i]);
        r->frames[i] = must(av_frame_alloc());
    }
    av_free(text);
    return ret;
}

static int pull_frames(const Runner *r)
{
    int ret = 0;

    for (int i = 0; ret >= 0 && i < NB_OUTPUTS; i++) {
        av_frame_unref(r->frames[i]);
        ret = r->sinks[i] ? av_buffersink_get_frame(r->sinks[i], r->frames[i]) : 0;
        /* All outputs end together. */
        ret = i != FOUND && ret == AVERROR_EOF ? AVERROR_BUG : ret;
    }
    return ret;
}

/* Each example is the first frame with an object in its own stretch of the video, and shows another
 * object. */
static void keep_example(const Runner *r)
{
    const Moment *now = &r->sighting.moment;
    const int64_t place = now->frame * NB_EXAMPLES / r->command->sample->nb_frames;
    Moment *example = &r->run->examples[FFMIN(place, NB_EXAMPLES - 1)];

    if (example->picture || !now->nb_rows)
        return;
    *example = *now;
    example->picture = must(av_frame_clone(now->picture));
    example->at = r->sighting.rows[now->nb_rows * (example - r->run->examples) / NB_EXAMPLES].at;
}

static Status take_frames(Runner *r)
{
    const AVFrame *found = r->frames[FOUND];
    Moment *now = &r->sighting.moment;
    Run *run = r->run;

    *now = (Moment){ run->judge.nb_frames,
                     (double)found->pts * av_q2d(av_buffersink_get_time_base(r->sinks[FOUND])),
                     r->frames[PICTURE], run->rows.count };
    run->first_time = now->frame ? run->first_time : now->time;
    run->last_time = now->time;
    run->is_untimed |= !!av_dict_get(found->metadata, LFV_ASSUMED_TIME_KEY, NULL, 0);
    if (sighting_read(&r->sighting, found, r->sinks[FAINT] ? r->frames[FAINT] : NULL))
        return STATUS_ERROR;
    judge_watch(&run->judge, &r->sighting);
    keep_example(r);
    if (r->marked && marked_add(r->marked, r->frames[MARKED]))
        return STATUS_ERROR;
    return rows_append(&run->rows, r->sighting.rows, now->nb_rows);
}

Status run_video(Run *run, const Command *command, AVBufferRef *gpu, const char *marked)
{
    Progress progress = progress_begin(command->sample->nb_frames);
    Runner r = { run, command };
    Status status = STATUS_DONE;
    int ret;

    show_warnings(1);
    if ((ret = open_graph(&r, gpu)) >= 0 && r.sinks[MARKED])
        r.marked = marked_begin(marked, av_buffersink_get_time_base(r.sinks[MARKED]),
                                av_buffersink_get_frame_rate(r.sinks[MARKED]));
    while (ret >= 0 && !status && (ret = pull_frames(&r)) >= 0) {
        status = take_frames(&r);
        progress_show(&progress, run->judge.nb_frames);
    }
    progress_end(&progress);
    if (!status && ret != AVERROR_EOF)
        status =
            complain(STATUS_ERROR, "'%s' cannot be tracked. %s", command->video, ffmpeg_error(ret));
    if (marked_end(&r.marked))
        status = STATUS_ERROR;
    for (int i = 0; i < NB_OUTPUTS; i++)
        av_frame_free(&r.frames[i]);
    avfilter_graph_free(&r.graph);
    sighting_free(&r.sighting);
    show_warnings(0);
    return status;
}

void run_free(Run *run)
{
    judge_free(&run->judge);
    rows_close(&run->rows);
    for (int i = 0; i < NB_EXAMPLES; i++)
        av_frame_free(&run->examples[i].picture);
}
