/*
 * The threads of decode and decode_cuda under ThreadSanitizer, which fails the program if it finds
 * a race. decode_cuda has the stand-in driver.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include <unistd.h>

#include <libavutil/cpu.h>

#include "tests/api/source.h"

/* To the end, and abandoned at several points; with room for all parts, and for hardly a frame. */
static int check_input(const char *twin, const char *input, int ends_well)
{
    static const char *const memory[] = { "1G", "4M", "1" };
    static const int most[] = { MAX_FRAMES, 1, 30 };
    Frames want, got;

    take_frames_of(&want, MAX_FRAMES, "decode=%s:jobs=1", input);
    EXPECT(want.count > 30, "%s has %d frames", input, want.count);
    for (int i = 0; i < 3 * 3 * 3; i++) {
        const int jobs = 2 + 3 * (i % 3), wanted = most[i / 9];
        const int ret = take_frames_of(&got, wanted, "decode%s=%s:jobs=%d:memory=%s%s", twin, input,
                                       jobs, memory[i / 3 % 3], *twin ? ",download_cuda" : "");

        EXPECT(got.count == FFMIN(wanted, want.count) && is_start_of(&got, &want) &&
                   (got.count == wanted ? ret >= 0 : (ret == AVERROR_EOF) == ends_well),
               "%s, case %d: %d frames, and %s", input, i, got.count, av_err2str(ret));
    }
    return 0;
}

static int check_source(const char *twin)
{
    const char *raw = write_raw_clip(90);

    return check_input(twin, data_file("open-gop.mp4"), 1) || check_input(twin, raw, 1) ||
           truncate("clip.gray", 16 * 16 * 70 + 9) || check_input(twin, raw, 0);
}

int main(void)
{
    int failed;

    av_log_set_level(AV_LOG_QUIET);
    /* The threads within one of libavcodec's decoders are not instrumented. */
    av_cpu_force_count(1);
    failed = report("races: decode", check_source(""));
    if (avfilter_get_by_name("decode_cuda"))
        failed |= report("races: decode_cuda", check_source("_cuda"));
    else
        printf("SKIP races: decode_cuda (this build has no CUDA filters)\n");
    return failed;
}
