/*
 * How much memory this process may yet take: of the machine's, and within the limits of its job.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include <stdlib.h>
#include <sys/resource.h>

#include "libavutil/avstring.h"
#include "libavutil/file_open.h"

#include "decode.h"

#define TEXT_SIZE 4096

static void read_text(char text[TEXT_SIZE], const char *root, const char *path)
{
    char name[2 * TEXT_SIZE];
    FILE *file;

    snprintf(name, sizeof(name), "%s%s", root, path);
    text[0] = 0;
    if (!(file = avpriv_fopen_utf8(name, "r")))
        return;
    text[fread(text, 1, TEXT_SIZE - 1, file)] = 0;
    fclose(file);
}

/* The number after a label in a text file, or INT64_MAX. */
static int64_t read_number(const char *root, const char *path, const char *label, int64_t unit)
{
    char text[TEXT_SIZE];
    const char *at;
    int64_t number;

    read_text(text, root, path);
    number = (at = strstr(text, label)) ? strtoll(at + strlen(label), NULL, 10) : 0;
    return number > 0 ? number * unit : INT64_MAX;
}

/* A limit may be set on the process's own group, or as under Slurm on any group above it. */
static int64_t least_limit(const char *root, const char *mount, const char *group, const char *file)
{
    int64_t limit = INT64_MAX;

    for (int length = (int)strlen(group); length >= 0; length--) {
        char path[TEXT_SIZE];
        int64_t own;

        if (group[length] && group[length] != '/')
            continue;
        snprintf(path, sizeof(path), "%s%.*s/%s", mount, length, group, file);
        own = read_number(root, path, "", 1);
        limit = FFMIN(limit, own);
    }
    return limit;
}

/* Each line is ID:CONTROLLERS:GROUP, and version 2 has no controllers. */
static int64_t cgroup_limit(const char *root)
{
    char text[TEXT_SIZE], *rest = text, *line;
    int64_t limit = INT64_MAX;

    read_text(text, root, "/proc/self/cgroup");
    while ((line = av_strtok(NULL, "\n", &rest))) {
        char *controllers = strchr(line, ':'),
             *group = controllers ? strchr(++controllers, ':') : NULL;
        int64_t own = INT64_MAX;

        if (!group)
            continue;
        *group++ = 0;
        if (!*controllers)
            own = least_limit(root, "/sys/fs/cgroup", group, "memory.max");
        else if (av_match_name("memory", controllers))
            own = least_limit(root, "/sys/fs/cgroup/memory", group, "memory.limit_in_bytes");
        limit = FFMIN(limit, own);
    }
    return limit;
}

LFVFreeMemory ff_lfv_free_memory(const char *root)
{
    const int64_t machine = read_number(root, "/proc/meminfo", "MemAvailable:", 1024);
    const int64_t mapped = read_number(root, "/proc/self/status", "VmSize:", 1024);
    const int64_t job = cgroup_limit(root);
    LFVFreeMemory memory = { .addresses = INT64_MAX };
    struct rlimit limit;

    if (!getrlimit(RLIMIT_AS, &limit) && limit.rlim_cur < INT64_MAX)
        memory.addresses = FFMAX((int64_t)limit.rlim_cur - (mapped < INT64_MAX ? mapped : 0), 0);
    memory.bytes = FFMIN3(machine, job, memory.addresses);
    return memory;
}
