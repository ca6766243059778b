/*
 * lavfi-vision-track: finds what moves in a video, tracks it, and checks the result.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include <malloc.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "batch.h"
#include "gpu.h"
#include "job.h"
#include "text.h"

#define LARGEST_REUSED (32 << 20) /* bytes */

static Status track_one(const Options *o)
{
    char *stem = stem_of(o->videos[0]),
         *folder = o->folder ? text_of("%s", o->folder) : text_of("%s-track", stem);
    Receipt receipt;
    Status status = identify_video(&receipt, o->videos[0]);

    if (!status)
        status = track_video(&receipt, folder, &o->settings, o);
    av_free(stem);
    av_free(folder);
    return status;
}

/*
 * The Python package names its process here. If that is killed, as a worker on a cluster may be,
 * this run must end too, or it would keep the folder locked against the one that replaces it.
 */
static void end_with_parent(void)
{
    const char *parent = getenv("LAVFI_VISION_PARENT");

    if (!parent)
        return;
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    if (strtol(parent, NULL, 10) != getppid())
        raise(SIGTERM);
}

int main(int argc, char **argv)
{
    Options options;
    Status status = options_parse(&options, argc, argv);

    if (!status && options.nb_videos) {
        /* A file that grows past its limit is then an error like any other. */
        signal(SIGXFSZ, SIG_IGN);
        /* Pictures come and go by the hundred. Fresh memory for each would cost more than the work
         * on it. */
        mallopt(M_MMAP_THRESHOLD, LARGEST_REUSED);
        mallopt(M_TRIM_THRESHOLD, 8 * LARGEST_REUSED);
        catch_ffmpeg_errors();
        remove_drafts_at_any_end();
        end_with_parent();
        gpu_begin(options.device);
        status = options.is_batch ? track_batch(&options) : track_one(&options);
        gpu_end();
    }
    options_free(&options);
    return status;
}
