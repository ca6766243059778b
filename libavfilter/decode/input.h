/*
 * Reads the packets of one video stream.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_FILTER_DECODE_INPUT_H
#define LFV_FILTER_DECODE_INPUT_H

#include <stdatomic.h>

#include "libavformat/avformat.h"

#include "vision/base/error.h"

typedef struct LFVInputOptions {
    char *filename, *format_name;
    AVDictionary *format_opts;
    int stream_index;
    int64_t start, duration; ///< in microseconds; a duration of 0 has no end
    int ignore_errors;
} LFVInputOptions;

/** What decoders need to know. It is a copy, as a demuxer may change its own while it reads. */
typedef struct LFVStreamInfo {
    AVCodecParameters *par;
    AVRational time_base, frame_rate, sample_aspect_ratio;
    int has_timestamps;
    int live; ///< the input cannot seek, and may come as it happens
} LFVStreamInfo;

typedef struct LFVInput {
    void *log;
    const LFVInputOptions *options;
    atomic_int interrupted; ///< set by any thread, to end a wait for the network
    LFVStreamInfo info;

    AVFormatContext *format;
    AVStream *stream;
    int64_t offset;             ///< added to timestamps, so that the file starts at 0
    int64_t last_dts, next_dts; ///< with that offset
    int64_t nb_packets;         ///< read since the input was opened
    int64_t end_time;           ///< of all streams so far, in microseconds, as the file has it
    int64_t position, size;     ///< of the last packet that had a position
    AVPacket *raw; ///< the last packet, where the file is nothing but frames of one size
} LFVInput;

/** For an input of which log and options are set. It logs why it fails, and must then be closed. */
int ff_lfv_input_open(LFVInput *in);
void ff_lfv_input_close(LFVInput *in);

/** Goes to a keyframe before options->start. Returns 0 where the format cannot be trusted to. */
int ff_lfv_input_seek(LFVInput *in);

/** Goes back to the first packet. */
int ff_lfv_input_rewind(LFVInput *in);

/**
 * Returns AVERROR_EOF only at the end of an input that is whole.
 * A packet of a raw file may come without data: its bytes are then to be read from pos,
 * which several threads can do at once.
 */
int ff_lfv_input_read(LFVInput *in, AVPacket *packet, LFVError *err);

/* ending.c */

/** Where the demuxer has found the end: AVERROR_EOF, or an error if there should have been more. */
int ff_lfv_input_check_ending(const LFVInput *in, LFVError *err);

#endif /* LFV_FILTER_DECODE_INPUT_H */
