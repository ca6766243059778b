/*
 * Reads the packets of a recording, which may be in several files.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_FILTER_DECODE_INPUT_H
#define LFV_FILTER_DECODE_INPUT_H

#include <stdatomic.h>

#include "libavfilter/avfilter.h"

#include "demuxer.h"
#include "files.h"

/** What decoders need to know. It is a copy, as a demuxer may change its own while it reads. */
typedef struct LFVStreamInfo {
    AVCodecParameters *par;
    AVRational time_base, frame_rate, sample_aspect_ratio;
    int64_t start_time; ///< the timestamp in the first file that has become 0
    int has_timestamps;
    int live;            ///< the input cannot seek, and may come as it happens
    int is_pictures;     ///< each frame is a file, and is timed by its number
    int rate_is_assumed; ///< unless the decoder finds one in the stream
    int64_t nb_frames;   ///< with the option keyframes; it is set before the first part is queued
} LFVStreamInfo;

typedef struct LFVInput {
    AVFilterContext *log;
    const LFVInputOptions *options;
    int may_point;          ///< the caller takes packets as stored_picture.h has them
    int reports_loss;       ///< a truncated file is an error even with ignore_errors
    atomic_int interrupted; ///< set by any thread, to end a wait for a pipe or the network
    int was_signalled;      ///< the application has asked the graph to stop, and so it has ended
    LFVStreamInfo info;

    LFVFileList list;
    int next_file;
    LFVDemuxer demuxer;
    int64_t base, end; ///< the times at which the current file starts, and its packets so far end
} LFVInput;

/** For an input of which log and options are set. It logs why it fails, and must then be closed. */
int ff_lfv_input_open(LFVInput *in);
void ff_lfv_input_close(LFVInput *in);

/** Goes to a keyframe before options->start. Returns 0 where the format cannot be trusted to. */
int ff_lfv_input_seek(LFVInput *in);

/** Goes back to the first packet. */
int ff_lfv_input_rewind(LFVInput *in);

/**
 * Returns AVERROR_EOF only at the end of an input that is whole, or with ignore_errors.
 */
int ff_lfv_input_read(LFVInput *in, AVPacket *packet, LFVError *err);

/* netpbm.c */

/** Has a PGM or PPM picture decoded to its stored levels, and not stretched to the full range. */
int ff_lfv_keep_netpbm_levels(AVPacket *packet);

#endif /* LFV_FILTER_DECODE_INPUT_H */
