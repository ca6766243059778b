/*
 * Chooses how many decoders of each kind there are, and shares out the memory.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "libavutil/cpu.h"
#include "libavutil/imgutils.h"

#include "cuda/runtime/nvdec.h"
#include "cuts.h"
#include "base/host.h"
#include "decode.h"

/* Beyond this, the threads of one decoder wait for each other. */
#define MAX_THREADS 16
/* Software decoders with many threads each, so that one's pause between parts is another's turn. */
#define THREADED_JOBS 2
/* With so many cores, software outruns one NVDEC engine, and so takes the first part, or the only
 * one. */
#define MANY_CORES 8
/*
 * libavcodec waits for each picture that it gives out, and NVDEC is then idle until it gets the
 * next. Frame threads keep a few pictures on their way, though they do little work themselves.
 */
#define NVDEC_THREADS 4
/*
 * On a GPU with several engines and a session for each, they are idle for a sixth of the time at
 * 1080p. More sessions fill those gaps. Pictures of 4K leave none.
 */
#define MAX_PIXELS_WITH_GAPS (4 << 20)
/* Frames that a decoder keeps: references and reordering, and for NVDEC a surface for each. */
#define SOFTWARE_FRAMES 10
#define INTRA_FRAMES    4
#define NVDEC_FRAMES    24
/* A thread has the frame that it decodes, and as much again in tables. */
#define FRAMES_A_THREAD 2
/* A thread maps this much for its stack and its heap, whether it uses it or not. */
#define ADDRESSES_A_THREAD (72 << 20)
/* CUDA frames are handed over in batches of about this size. */
#define BATCH_BYTES (4 << 20)
/* Packets are read ahead only to find the cuts. */
#define MAX_PACKET_BYTES (1 << 30)
#define FEW_PACKET_BYTES (4 << 20)

typedef struct Jobs {
    int gpu, late, cpu; ///< late counts more NVDEC sessions, which join only a long run
    int threads, nvdec_threads;
} Jobs;

/* An NVDEC that hides damage, or garbles some streams, is not used. */
static int check_nvdec(const LFVDecodeSetup *setup, int *engines)
{
    const char *const patches[] = { LFV_MISSING_NVDEC_DAMAGE, LFV_MISSING_NVDEC_MONOCHROME,
                                    LFV_MISSING_NVDEC_ODD_SIZES };

    for (int i = 0; *engines && i < LFV_COUNT(patches); i++) {
        if (!patches[i])
            continue;
        if (setup->choice == LFV_DECODER_GPU)
            return ff_lfv_lacks_patch(setup->ctx, patches[i], "decoder=gpu", "use decoder=auto");
        av_log(setup->ctx, AV_LOG_WARNING,
               "The video is decoded on the CPU, because this FFmpeg lacks %s of lavfi-vision.\n",
               patches[i]);
        *engines = 0;
    }
    return 0;
}

static int ask_gpu(const LFVDecodeSetup *setup, int *engines, int64_t *free_memory)
{
    const AVCodecParameters *par = setup->stream->par;
    LFVDevice *device = NULL;
    size_t bytes = 0;
    LFVError err;
    int ret = ff_lfv_attach_device(setup->ctx, &device, setup->ctx->hw_device_ctx);

    if (ret < 0)
        return ret;
    *engines = ff_lfv_nvdec_engines(setup, device, par->format, par->width, par->height);
    ret = ff_lfv_report(setup->ctx, lfv_device_free_memory(device, &bytes, &err), &err);
    *free_memory = (int64_t)bytes;
    lfv_device_free(&device);
    return ret < 0 ? ret : check_nvdec(setup, engines);
}

/*
 * In FFV1, damage that one thread meets spoils the earlier frames that others are decoding. In
 * MPEG-4, quantiser matrices that come in mid-stream reach only the thread that has read them.
 */
int ff_lfv_trusts_frame_threads(const AVCodecParameters *par)
{
    return par->codec_id != AV_CODEC_ID_FFV1 && par->codec_id != AV_CODEC_ID_MPEG4;
}

static Jobs choose_jobs(const LFVDecodeSetup *setup, int engines)
{
    const AVCodecParameters *par = setup->stream->par;
    const int cores = av_cpu_count();
    const int job_a_core = ff_lfv_is_intra_only(par) || !ff_lfv_trusts_frame_threads(par);
    const int most = !ff_lfv_can_cut(par) ? 1 : setup->jobs ? setup->jobs : LFV_MAX_JOBS;
    Jobs jobs = { .gpu = FFMIN(most, setup->sessions && engines ? setup->sessions : engines) };

    /* Late sessions leave enough seats for the most decoders in software. */
    if (!setup->jobs && !setup->sessions && !setup->stream->live &&
        (int64_t)par->width * par->height <= MAX_PIXELS_WITH_GAPS)
        jobs.late = av_clip(jobs.gpu / 2, 0, FFMAX(most - jobs.gpu - MAX_THREADS, 0));
    jobs.nvdec_threads = setup->frame_threads ? NVDEC_THREADS : 1;
    if (setup->choice == LFV_DECODER_GPU) {
        if (setup->jobs && !setup->sessions)
            jobs.gpu = most;
        return jobs;
    }
    jobs.cpu = job_a_core ? FFMIN(cores, MAX_THREADS) : av_clip(cores / 2, 1, THREADED_JOBS);
    jobs.cpu = setup->jobs ? most - jobs.gpu : FFMIN(jobs.cpu, most - jobs.gpu);
    jobs.threads = FFMIN(job_a_core ? FFMAX(cores / FFMAX(jobs.cpu, 1), 1) : cores, MAX_THREADS);
    return jobs;
}

static int64_t frames_in_decoders(const Jobs *jobs, int intra)
{
    return (int64_t)(jobs->gpu + jobs->late) *
               (NVDEC_FRAMES + FRAMES_A_THREAD * (jobs->nvdec_threads - 1)) +
           (int64_t)jobs->cpu * (intra ? jobs->threads + INTRA_FRAMES
                                       : FRAMES_A_THREAD * jobs->threads + SOFTWARE_FRAMES);
}

static int64_t addresses_of_threads(const Jobs *jobs)
{
    return (int64_t)(jobs->cpu * (jobs->threads + 1) +
                     (jobs->gpu + jobs->late) * jobs->nvdec_threads) *
           ADDRESSES_A_THREAD;
}

/* Whole decoders go first: one's threads give speed without frames that wait in the queue. */
static int give_up_some(Jobs *jobs)
{
    int *count = jobs->late                                       ? &jobs->late
                 : jobs->cpu > 1 || (jobs->cpu && jobs->gpu == 1) ? &jobs->cpu
                 : jobs->gpu + jobs->cpu > 1                      ? &jobs->gpu
                 : jobs->threads > 1                              ? &jobs->threads
                 : jobs->gpu && jobs->nvdec_threads > 1           ? &jobs->nvdec_threads
                                                                  : NULL;

    return count ? (*count)-- : 0;
}

static void plan_batches(LFVDecodeSetup *setup, int64_t frame_bytes)
{
    LFVQueueLimits *limits = &setup->limits;
    const int64_t bytes = FFMIN(limits->frame_bytes / 8 / FFMAX(limits->nb_seats, 1), BATCH_BYTES);
    const int most = setup->pools && !setup->stream->live ? LFV_MAX_UPLOADS : 1;

    setup->batch = (int)av_clip64(bytes / FFMAX(frame_bytes, 1), 1, most);
    /* For each frame of a batch there is a spare one, and a pinned buffer. */
    limits->frame_bytes -= 2 * frame_bytes * (setup->batch - 1) * limits->nb_seats;
    /* The graph has a batch on each of a few links. */
    setup->spare_frames =
        (int)av_clip64(limits->frame_bytes / 16 / FFMAX(frame_bytes, 1), 1, LFV_MAX_BATCH);
    limits->frame_bytes -= 4 * frame_bytes * (setup->spare_frames - 1);
}

int ff_lfv_plan_jobs(LFVDecodeSetup *setup)
{
    const AVCodecParameters *par = setup->stream->par;
    const int size = av_image_get_buffer_size(par->format, par->width, par->height, 64);
    const int64_t frame_bytes = size > 0 ? size : 4LL * par->width * par->height;
    const int intra = ff_lfv_is_intra_only(par);
    const LFVFreeMemory host = ff_lfv_free_memory("");
    const int64_t host_memory = host.bytes;
    LFVQueueLimits *limits = &setup->limits;
    int64_t free_memory = host_memory, memory;
    int engines = 0, ret;
    Jobs jobs;

    if (setup->pools && (ret = ask_gpu(setup, &engines, &free_memory)) < 0)
        return ret;
    if (setup->choice == LFV_DECODER_GPU && !engines) {
        av_log(setup->ctx, AV_LOG_ERROR, "NVDEC cannot decode this %s stream. Use decoder=auto.\n",
               avcodec_get_name(par->codec_id));
        return AVERROR(ENOSYS);
    }
    memory = setup->memory ? FFMIN(setup->memory, free_memory / 2) : free_memory / 4;
    /* Each thread that has a frame of its own delays the output by one. */
    setup->frame_threads = !setup->stream->live && ff_lfv_trusts_frame_threads(par);
    jobs = choose_jobs(setup, engines);
    while (frames_in_decoders(&jobs, intra) * frame_bytes > FFMIN(memory, host_memory) / 2 ||
           addresses_of_threads(&jobs) > host.addresses / 2)
        if (!give_up_some(&jobs))
            break;
    if (frames_in_decoders(&jobs, intra) * frame_bytes > memory)
        av_log(setup->ctx, AV_LOG_WARNING, "memory: one decoder alone may take %" PRId64 " KiB.\n",
               frames_in_decoders(&jobs, intra) * frame_bytes >> 10);

    setup->threads = jobs.threads;
    setup->nvdec_threads = jobs.nvdec_threads;
    limits->nb_seats = jobs.gpu + jobs.late + jobs.cpu;
    limits->nb_on_gpu = jobs.gpu + jobs.late;
    limits->nb_late = jobs.late;
    limits->first_seat =
        jobs.cpu && av_cpu_count() >= MANY_CORES && !setup->stream->live ? limits->nb_on_gpu : 0;
    limits->packet_bytes = FFMIN3(memory / 8, host_memory / 8,
                                  limits->nb_seats > 1 ? MAX_PACKET_BYTES : FEW_PACKET_BYTES);
    limits->frame_bytes =
        memory - limits->packet_bytes - frames_in_decoders(&jobs, intra) * frame_bytes;
    if (setup->pools)
        limits->frame_bytes -= FFMIN(limits->frame_bytes / LFV_SLAB_SHARE, LFV_MAX_SLAB);
    plan_batches(setup, frame_bytes);
    /* A software frame goes back to the pool of its own decoder, which never shrinks. */
    limits->seat_bytes = limits->frame_bytes / (setup->pools ? 1 : FFMAX(limits->nb_seats, 1));
    av_log(setup->ctx, AV_LOG_VERBOSE,
           "Decoders: %d on NVDEC, and %d in software with %d threads each, in %" PRId64 " MiB.\n",
           jobs.gpu, jobs.cpu, jobs.threads, memory >> 20);
    return 0;
}
