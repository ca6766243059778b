/*
 * Walks the chain of a TIFF file's directories.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "libavutil/common.h"

#include "tiff_cursor.h"

/* libtiff remembers each directory that it has seen, so it starts afresh after this many. */
#define STEPS_TO_REOPEN 4096

static tmsize_t read_bytes(thandle_t pb, void *data, tmsize_t size)
{
    const int ret = avio_read(pb, data, (int)FFMIN(size, INT_MAX));

    return FFMAX(ret, 0);
}

static toff_t seek_to(thandle_t pb, toff_t offset, int whence)
{
    return avio_seek(pb, (int64_t)offset, whence);
}

static toff_t size_of(thandle_t pb)
{
    return avio_size(pb);
}

static int reopen(LFVTiffCursor *cursor, uint64_t directory)
{
    const int64_t ret = avio_seek(cursor->file.source, 0, SEEK_SET);

    ff_lfv_tiff_close(&cursor->file);
    return ret < 0 ? (int)ret : ff_lfv_tiff_open(&cursor->file, directory);
}

static int is_on_a_page(const LFVTiffCursor *cursor)
{
    return cursor->counts_thumbnails || !ff_lfv_tiff_is_thumbnail(&cursor->file);
}

int ff_lfv_tiff_cursor_open(LFVTiffCursor *cursor, void *log, AVIOContext *pb,
                            int counts_thumbnails)
{
    int ret;

    ff_lfv_tiff_cursor_close(cursor);
    *cursor = (LFVTiffCursor){ { log, pb, read_bytes, seek_to, size_of }, counts_thumbnails };
    if ((ret = reopen(cursor, 0)) >= 0)
        cursor->page = is_on_a_page(cursor) - 1;
    return ret;
}

void ff_lfv_tiff_cursor_close(LFVTiffCursor *cursor)
{
    ff_lfv_tiff_close(&cursor->file);
}

static int step(LFVTiffCursor *cursor)
{
    TIFF *tiff = cursor->file.tiff;
    uint64_t directory;

    if (TIFFLastDirectory(tiff))
        return AVERROR_EOF;
    if (!TIFFReadDirectory(tiff) || (directory = TIFFCurrentDirOffset(tiff)) == cursor->landmark)
        return AVERROR_INVALIDDATA;
    cursor->page += is_on_a_page(cursor);
    cursor->nb_steps++;
    /* The landmark moves at each power of two, so a loop of any length comes back to it. */
    if (!(cursor->nb_steps & (cursor->nb_steps - 1)))
        cursor->landmark = directory;
    return cursor->nb_steps % STEPS_TO_REOPEN ? 0 : reopen(cursor, directory);
}

int ff_lfv_tiff_cursor_go(LFVTiffCursor *cursor, int64_t page)
{
    int ret = 0;

    if (page < cursor->page || !is_on_a_page(cursor))
        ret = ff_lfv_tiff_cursor_open(cursor, cursor->file.log, cursor->file.source,
                                      cursor->counts_thumbnails);
    while (ret >= 0 && cursor->page < page)
        ret = step(cursor);
    return ret;
}
