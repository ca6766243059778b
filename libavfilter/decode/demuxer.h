/*
 * Reads the packets of the video stream of one file, pipe or URL.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_FILTER_DECODE_DEMUXER_H
#define LFV_FILTER_DECODE_DEMUXER_H

#include "libavformat/avformat.h"

#include "vision/base/error.h"

typedef struct LFVInputOptions {
    char *filename, *format_name;
    AVDictionary *format_opts;
    int stream_index;
    int channel, slice, position; ///< as the demuxer tiffstack takes them; 0 is unchosen
    AVRational rate;              ///< 0 keeps the input's own times
    int64_t start, duration;      ///< in microseconds; a duration of 0 has no end
    int ignore_errors;
    int keyframes; ///< give at most so many, and nothing else; 0 gives all frames
} LFVInputOptions;

/** What the caller sets comes first. */
typedef struct LFVDemuxer {
    void *log;
    const LFVInputOptions *options;
    AVIOInterruptCB interrupt;
    int may_point;   ///< the caller takes packets as stored_picture.h has them
    int is_listed;   ///< the file is one of a list
    int is_follower; ///< and it follows another, so its first frame is at time 0

    AVIOContext *pipe;
    AVFormatContext *format;
    AVStream *stream;
    AVRational frame_rate;
    int is_live;                ///< the input cannot seek, and may come as it happens
    int64_t offset;             ///< added to timestamps, so that the file starts at 0
    int64_t last_dts, next_dts; ///< with that offset
    int64_t nb_packets;         ///< read since the file was opened
    int64_t end_time;           ///< of all streams so far, in microseconds, as the file has it
    int64_t position, size;     ///< of the last packet that had a position
    AVPacket *raw;    ///< the last packet, where the file is nothing but frames of one size
    AVPacket *joined; ///< the one packet of a picture in tiles; empty once it has been read
} LFVDemuxer;

/** Closes what was open, and opens a file. It logs why it fails, and must then be closed. */
int ff_lfv_demuxer_open(LFVDemuxer *d, const char *name);
void ff_lfv_demuxer_close(LFVDemuxer *d);

/** Goes to a keyframe before a time in microseconds. Returns 0 where it cannot be trusted to. */
int ff_lfv_demuxer_seek(LFVDemuxer *d, int64_t time);

/** As ff_lfv_input_read(). */
int ff_lfv_demuxer_read(LFVDemuxer *d, AVPacket *packet, LFVError *err);

/* ending.c */

/** Where the demuxer has found the end: AVERROR_EOF, or an error if there should have been more. */
int ff_lfv_check_ending(const LFVDemuxer *d, LFVError *err);

/* tiles.c */

/** Reads all tiles of a grid, and sets stream and joined. It logs why it fails. */
int ff_lfv_join_tiles(LFVDemuxer *d, const AVStreamGroup *group);

/* pipe.c */

int ff_lfv_is_standard_input(const char *name);

/** Leaves *pb NULL unless the name is a pipe's. A wait for its bytes can be interrupted. */
int ff_lfv_pipe_open(AVIOContext **pb, const char *name, const AVIOInterruptCB *interrupt);
void ff_lfv_pipe_close(AVIOContext **pb);

#endif /* LFV_FILTER_DECODE_DEMUXER_H */
