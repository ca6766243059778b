/*
 * Files and folders.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>

#include "files.h"
#include "text.h"

int is_same_file(const char *a, const char *b)
{
    struct stat p, q;

    return a && b && !stat(a, &p) && !stat(b, &q) && p.st_dev == q.st_dev && p.st_ino == q.st_ino;
}

Status make_folder(const char *path)
{
    for (const char *slash = strchr(path, '/'); slash; slash = strchr(slash + 1, '/')) {
        char *above = must(av_strndup(path, slash - path));

        mkdir(above, 0777);
        av_free(above);
    }
    if (mkdir(path, 0777) < 0 && errno != EEXIST)
        return complain(STATUS_ERROR, "The folder '%s' cannot be made: %s.", path, strerror(errno));
    return STATUS_DONE;
}

/* Some network file systems have no locks, and must serve all the same. */
Status lock_folder(int *lock, const char *path)
{
    *lock = -1;
    if (make_folder(path))
        return STATUS_ERROR;
    if ((*lock = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC)) < 0)
        return complain(STATUS_ERROR, "The folder '%s' cannot be opened: %s.", path,
                        strerror(errno));
    if (flock(*lock, LOCK_EX | LOCK_NB) < 0 && errno == EWOULDBLOCK)
        return complain(STATUS_ERROR, "Another run is writing to '%s'. Name another folder.", path);
    return STATUS_DONE;
}

Status write_file(const char *path, const void *data, size_t size)
{
    FILE *file = fopen(path, "wbe");
    int is_written = file && fwrite(data, 1, size, file) == size;

    is_written &= file && !fclose(file);
    return is_written
               ? STATUS_DONE
               : complain(STATUS_ERROR, "'%s' cannot be written: %s.", path, strerror(errno));
}

Status replace_file(const char *path, const char *draft, const void *data, size_t size)
{
    Status status = write_file(draft, data, size);

    if (!status && rename(draft, path) < 0)
        status = complain(STATUS_ERROR, "'%s' cannot be replaced: %s.", path, strerror(errno));
    if (status)
        remove(draft);
    return status;
}
