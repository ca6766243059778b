/*
 * Reads a pipe. libavformat's own protocols block in read(), where nothing can end their wait.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include "libavutil/avstring.h"
#include "libavutil/file_open.h"
#include "libavutil/mem.h"

#include "demuxer.h"

#define BUFFER_SIZE       65536
#define POLL_MILLISECONDS 100

typedef struct Pipe {
    int fd;
    AVIOInterruptCB interrupt;
} Pipe;

int ff_lfv_is_standard_input(const char *name)
{
    return !strcmp(name, "-") || av_match_name(name, "/dev/stdin,/dev/fd/0,pipe:,pipe:0,fd:");
}

static int read_bytes(void *opaque, uint8_t *data, int size)
{
    const Pipe *pipe = opaque;

    while (!pipe->interrupt.callback(pipe->interrupt.opaque)) {
        struct pollfd wanted = { pipe->fd, POLLIN };
        ssize_t count = poll(&wanted, 1, POLL_MILLISECONDS);

        if (!count)
            continue;
        if (count > 0 && (count = read(pipe->fd, data, size)) >= 0)
            return count ? (int)count : AVERROR_EOF;
        if (errno != EINTR && errno != EAGAIN)
            return AVERROR(errno);
    }
    return AVERROR_EXIT;
}

int ff_lfv_pipe_open(AVIOContext **pb, const char *name, const AVIOInterruptCB *interrupt)
{
    const int has_number = av_strstart(name, "pipe:", NULL) || !strcmp(name, "-");
    Pipe pipe = { .interrupt = *interrupt }, *kept;
    struct stat info;
    uint8_t *buffer;

    if (has_number)
        pipe.fd = dup(*name == '-' ? 0 : (int)strtol(name + strlen("pipe:"), NULL, 10));
    else if (!stat(name, &info) && S_ISFIFO(info.st_mode))
        pipe.fd = avpriv_open(name, O_RDONLY | O_NONBLOCK);
    else
        return 0;
    if (pipe.fd < 0)
        return AVERROR(errno);
    kept = av_memdup(&pipe, sizeof(pipe));
    buffer = av_malloc(BUFFER_SIZE);
    if (kept && buffer &&
        (*pb = avio_alloc_context(buffer, BUFFER_SIZE, 0, kept, read_bytes, NULL, NULL)))
        return 0;
    av_free(kept);
    av_free(buffer);
    close(pipe.fd);
    return AVERROR(ENOMEM);
}

void ff_lfv_pipe_close(AVIOContext **pb)
{
    if (!*pb)
        return;
    close(((const Pipe *)(*pb)->opaque)->fd);
    av_free((*pb)->opaque);
    av_free((*pb)->buffer);
    avio_context_free(pb);
}
