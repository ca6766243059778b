/*
 * What decode parses for itself: the descriptions of TIFF stacks, the headers of Netpbm pictures,
 * the names of a sequence, and the limits of a job.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include <sys/stat.h>

#include <libavutil/file.h>
#include <libavutil/mem.h>

#include "decode/decode.h"
#include "tests/api/source.h"
#include "tests.h"
#include "tools/random.h"

#define MIB (1 << 20)

static uint64_t seed = 1;

static int pick(int low, int high)
{
    return lfv_random_in(&seed, low, high);
}

static void write_file(const char *name, const void *bytes, size_t size)
{
    FILE *file = must(fopen(name, "wb"));

    fwrite(bytes, 1, size, file);
    fclose(file);
}

/* Descriptions and directories lie near the two ends of a file. */
static void write_mutant(const char *name, const uint8_t *sound, int size)
{
    static const char likely[] = "0123456789-.e\"=\n,[]<>/CZT\xff\x00\x01\x02\x03\x04\x08\x10\x20";
    uint8_t *bytes = must(av_memdup(sound, size));

    for (int n = pick(1, 6); n > 0; n--) {
        const int reach = pick(0, pick(0, 1) ? 400 : 1200) % size;

        bytes[pick(0, 2) ? reach : size - 1 - reach] =
            pick(0, 3) ? likely[pick(0, sizeof(likely) - 2)] : pick(0, 255);
    }
    write_file(name, bytes, pick(0, 9) ? size : pick(1, size));
    av_free(bytes);
}

/* A run may give any frames, but one that fails must say why. */
static int survives(const char *source)
{
    Frames got;
    int ret;

    av_log_set_callback(count_errors);
    logged_errors = 0;
    ret = take_frames_of(&got, 12, "decode=%s:jobs=1", source);
    av_log_set_callback(av_log_default_callback);
    EXPECT(ret >= 0 || ret == AVERROR_EOF || logged_errors, "%s failed in silence", source);
    return 0;
}

int fuzz_tiff(void)
{
    static const char *const names[] = {
        "big-tiled",  "channels",      "channels.ome",
        "float",      "imagej",        "imagej-one-directory",
        "ome",        "one-directory", "packed-12",
        "rgb-planes", "signed",
    };
    static const char *const sources[] = { "1.tif", "1.tif:channel=2", "1.tif:channel=all",
                                           "1.tif:f=tiff_pipe" };

    /* A header that claims a large picture would take long, and show nothing more. */
    av_max_alloc(8 * (size_t)MIB);
    for (int i = 0; i < LFV_COUNT(names); i++) {
        char name[64];
        uint8_t *sound;
        size_t size;

        snprintf(name, sizeof(name), "tiff/%s.tif", names[i]);
        EXPECT(av_file_map(data_file(name), &sound, &size, 0, NULL) >= 0, "%s", name);
        for (int round = 0; round < fuzz_rounds(150); round++) {
            write_mutant("1.tif", sound, (int)size);
            EXPECT(!survives(sources[pick(0, LFV_COUNT(sources) - 1)]), "%s, %d", name, round);
        }
        av_file_unmap(sound, size);
    }
    av_max_alloc(INT_MAX);
    return 0;
}

int fuzz_netpbm_and_names(void)
{
    static const uint8_t sound[] = "P5 # note\n2 2\n1000\n\0\1\0\2\0\3\0\4";
    static const char *const pieces[] = {
        "0", "00", "1", "9", "a", "A", "_", "999999999999999999"
    };

    mkdir("names", 0700);
    for (int round = 0; round < fuzz_rounds(300); round++) {
        char names[3][128];

        for (int i = 0; i < LFV_COUNT(names); i++) {
            snprintf(names[i], sizeof(names[i]), "names/%s%s.pgm",
                     pieces[pick(0, LFV_COUNT(pieces) - 1)],
                     pieces[pick(0, LFV_COUNT(pieces) - 1)]);
            write_mutant(names[i], sound, sizeof(sound) - 1);
        }
        EXPECT(!survives(round & 1 ? "names:ignore_errors=1" : "names/%02d.pgm"), "%d", round);
        for (int i = 0; i < LFV_COUNT(names); i++)
            remove(names[i]);
    }
    return 0;
}

/* Makes the folders that lead to it. */
static void write_text(const char *name, const char *text)
{
    char folder[256];

    for (const char *slash = name; (slash = strchr(slash + 1, '/'));) {
        snprintf(folder, sizeof(folder), "%.*s", (int)(slash - name), name);
        mkdir(folder, 0700);
    }
    write_file(name, text, strlen(text));
}

int test_memory_limits(void)
{
    write_text("root/proc/meminfo", "MemTotal: 9999999 kB\nMemAvailable: 921600 kB\n");
    EXPECT(ff_lfv_free_memory("root").bytes == 900LL * MIB, "the machine's");

    write_text("root/proc/self/cgroup", "0::/slurm/job_7/step_0\n");
    write_text("root/sys/fs/cgroup/slurm/job_7/step_0/memory.max", "max\n");
    write_text("root/sys/fs/cgroup/slurm/job_7/memory.max", "524288000\n");
    EXPECT(ff_lfv_free_memory("root").bytes == 500LL * MIB, "a group above, in version 2");

    write_text("root/proc/self/cgroup", "5:cpu,cpuacct:/other\n4:memory:/slurm/job_8\n");
    write_text("root/sys/fs/cgroup/memory/memory.limit_in_bytes", "9223372036854771712\n");
    write_text("root/sys/fs/cgroup/memory/slurm/job_8/memory.limit_in_bytes", "314572800\n");
    EXPECT(ff_lfv_free_memory("root").bytes == 300LL * MIB, "its own group, in version 1");
    return 0;
}
