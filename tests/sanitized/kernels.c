/*
 * Runs the harness's cases through the launchers. Each kernel that they ask for must be in the PTX,
 * with the argument that they pass, and each kernel of each .cu file must be launched.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include <glob.h>

#include <libavutil/avstring.h>
#include <libavutil/dict.h>
#include <libavutil/mem.h>

#include "cuda/runtime/driver.h"
#include "tests.h"
#include "vision/corners/corners.h"
#include "tests/harness/harness.h"

#define SEEDS         600
#define PICTURE_BYTES (8 << 20) /* more than any case has */

/* Sets of symbols. */
static AVDictionary *defined, *launched;
static int nb_modules;

static void note_entries(const char *ptx)
{
    int known = av_dict_count(defined);

    while ((ptx = strstr(ptx, ".entry "))) {
        ptx += strlen(".entry ");
        av_dict_set(&defined, av_strndup(ptx, strcspn(ptx, "(")), "",
                    AV_DICT_MATCH_CASE | AV_DICT_DONT_STRDUP_KEY);
    }
    nb_modules += av_dict_count(defined) > known;
}

static void note_launch(const char *symbol)
{
    av_dict_set(&launched, symbol, "", AV_DICT_MATCH_CASE | AV_DICT_DONT_OVERWRITE);
}

/* No kernel runs, so all sources can lie in one place, and all outputs in another. */
static int run_job(LFVTask *task, const Case *c, CUdeviceptr memory)
{
    uint8_t *base = (uint8_t *)(uintptr_t)memory;
    LFVJob job = { .data = c->data };

    for (int i = 0; i < task->nb_inputs; i++)
        lfv_image_layout(&job.src[i], &task->in[i].fmt, task->in[i].w, task->in[i].h, base);
    for (int i = 0; i < task->nb_outputs; i++)
        lfv_image_layout(&job.dst[i], &task->out[i].fmt, task->out[i].w, task->out[i].h,
                         base + PICTURE_BYTES);
    /* No corner would ever be found, and so none followed. */
    if (task->op == &lfv_op_corners)
        ((LFVCornersPlan *)task->plan)->nb_points = task->result->tracked;
    EXPECT(lfv_task_run(task, &job) >= 0, "%s", task->error.text);
    return 0;
}

/* Some kernels wait for a second frame. */
static int launch_case(LFVDevice *device, CUdeviceptr memory, const Subject *subject, int seed)
{
    static Case c;
    LFVSetup setup;
    LFVTask *task;
    LFVError err;
    int failed;

    choose_case(subject, &c, seed);
    setup = setup_of(&c);
    if (lfv_cuda_task_create(&task, device, subject->op, c.params, &setup, &err) >= 0)
        failed = run_job(task, &c, memory) ||
                 (subject->op->remembers_frames && run_job(task, &c, memory));
    else if ((failed = !strstr(err.text, "does not support this pixel format on a GPU")))
        printf("# %s, seed %d: %s\n", subject->name, seed, err.text);
    lfv_task_free(&task);
    free_case(&c);
    return failed;
}

static int launch_variant(const LFVVariant *variant)
{
    CUdeviceptr memory = 0;
    LFVDevice *device;
    LFVError err;
    int failed = 0;

    EXPECT(lfv_device_open(&device, 0, &err) >= 0 && lfv_device_enter(device, &err) >= 0 &&
               LFV_CU(&device->driver, &err, cuMemAlloc, &memory, 2 * PICTURE_BYTES) >= 0,
           "%s", err.text);
    if (lfv_device_force(device, variant) >= 0)
        for (const Subject *subject = subjects; subject->op; subject++)
            for (int seed = 1; seed <= SEEDS && !failed; seed++)
                failed = launch_case(device, memory, subject, seed);
    device->driver.cu->cuMemFree(memory);
    lfv_device_leave(device, 0, &err);
    lfv_device_free(&device);
    return failed;
}

static int count_sources(void)
{
    char *pattern = must(av_asprintf("%s/cuda/*/*.cu", (char *)must(getenv("PROJECT"))));
    glob_t found = { 0 };
    int count = glob(pattern, 0, NULL, &found) ? 0 : (int)found.gl_pathc;

    globfree(&found);
    av_free(pattern);
    return count;
}

int test_kernels(void)
{
    static const LFVVariant variants[] = {
        { .arch = 90 },
        { .arch = 75, .two_pass = 1, .no_rect = 1, .large = 1 },
        { .arch = 80, .no_mma = 1 },
        { .arch = 61 },
    };
    LFVStandIn *driver = reset_driver(0);
    int failed = 0;

    driver->on_load = note_entries;
    driver->on_launch = note_launch;
    for (int i = 0; i < LFV_COUNT(variants) && !failed; i++)
        failed = launch_variant(&variants[i]);
    for (const AVDictionaryEntry *e = NULL; !failed && (e = av_dict_iterate(defined, e));)
        if ((failed = !av_dict_get(launched, e->key, NULL, AV_DICT_MATCH_CASE)))
            printf("# no case launches %s\n", e->key);
    av_dict_free(&defined);
    av_dict_free(&launched);
    EXPECT(failed || nb_modules == count_sources(), "only %d modules were loaded", nb_modules);
    return failed || driver->misuses;
}
