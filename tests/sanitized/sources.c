/*
 * decode_cuda, upload_cuda and download_cuda on the stand-in driver, whose copies are real. With
 * several threads, which call is the Nth varies from run to run.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "tests/api/source.h"
#include "tests.h"

static int fail_each_call_of(const char *source, const char *filters, const Frames *want)
{
    const LFVStandIn *driver = reset_driver(0);
    Frames got;
    int ret = take_frames_of(&got, MAX_FRAMES, "%s,%s", source, filters);
    const int total = driver->calls;

    EXPECT(ret == AVERROR_EOF && got.count == want->count && is_start_of(&got, want),
           "%s without a fault", source);
    for (int n = 1; n <= total; n++) {
        const char *call;

        reset_driver(n);
        logged_errors = 0;
        ret = take_frames_of(&got, MAX_FRAMES, "%s,%s", source, filters);
        call = driver->failed ? driver->failed : "none";
        EXPECT(is_start_of(&got, want), "call %d, %s, gives a wrong frame", n, call);
        EXPECT(ret != AVERROR_EOF || got.count == want->count,
               "call %d, %s, lost frames in silence", n, call);
        EXPECT(ret == AVERROR_EOF || logged_errors, "call %d, %s, failed with no message", n, call);
        EXPECT(is_left_clean(driver), "call %d, %s, leaves depth %d, %d + %d objects, %d misuses",
               n, call, driver->depth, driver->objects, driver->abandoned, driver->misuses);
    }
    return 0;
}

static int fail_each_way(const char *input, const char *options)
{
    char software[4200], cuda[4200];
    Frames want;

    snprintf(software, sizeof(software), "decode=%s", input);
    snprintf(cuda, sizeof(cuda), "decode_cuda=%s:%s", input, options);
    EXPECT(take_frames_of(&want, MAX_FRAMES, "%s", software) == AVERROR_EOF && want.count, "%s",
           software);
    return fail_each_call_of(cuda, "download_cuda", &want) ||
           fail_each_call_of(software, "upload_cuda,download_cuda", &want);
}

int test_transfer_faults(void)
{
    int failed;

    av_log_set_callback(count_errors);
    /* NVDEC is tried, and has no session to give. */
    setenv("LFV_STAND_IN_NVDEC", "1", 1);
    failed = fail_each_way(write_raw_clip(20), "jobs=2") ||
             fail_each_way(data_file("records-v1.h264"), "jobs=1");
    unsetenv("LFV_STAND_IN_NVDEC");
    av_log_set_callback(av_log_default_callback);
    return failed;
}

/* A small centroid is one launch, for a frame or for a batch. */
static int measured_before_the_first_leaves(const char *source, int batch, const char *then)
{
    const LFVStandIn *driver = reset_driver(0);
    Frames got;

    take_frames_of(&got, 1, "%s=%s:batch=%d,%s,download_cuda", source, write_raw_clip(20), batch,
                   then);
    return got.count ? driver->launches : 0;
}

int test_automatic_depth(void)
{
    EXPECT(measured_before_the_first_leaves("decode_cuda", 4, "centroid_cuda") == 2,
           "a batch stays in flight");
    EXPECT(measured_before_the_first_leaves("decode_cuda", 1, "centroid_cuda") == 4,
           "behind decode_cuda");
    EXPECT(measured_before_the_first_leaves("decode_cuda", 1, "centroid_cuda=async_depth=2") == 2,
           "as asked");
    EXPECT(measured_before_the_first_leaves("decode", 1, "upload_cuda,centroid_cuda") == 4,
           "behind decode");
    return 0;
}
