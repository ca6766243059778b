/*
 * The queue of parts. One lock guards it, and each thread sleeps on a condition of its own.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "libavutil/fifo.h"
#include "libavutil/mem.h"
#include "libavutil/thread.h"
#include "libavutil/time.h"

#include "pace.h"
#include "queue.h"

/* Lets a fast decoder run ahead of a slow one. */
#define PARTS_A_SEAT 3
/* What the oldest part may have ready whatever the limits, and at most while it is the only one. */
#define FEW_FRAMES  2
#define MANY_FRAMES 32
/* A decoder works ahead while its thread sleeps, so the next few frames come too quickly. */
#define UNTIMED_FRAMES 8

typedef struct Entry {
    AVFrame *frame;
    int64_t bytes;
    int is_doubtful;
} Entry;

typedef struct Seat {
    AVCond wake;
    LFVPart *part;
    int on_gpu, is_late, has_left;
    int64_t nb_awake;   ///< frames since it last slept
    int64_t wanted;     ///< the room that it waits for
    int64_t reserved;   ///< the room that it has been given
    int64_t bytes;      ///< of its frames in the queue
    int64_t last_frame; ///< the time of its latest frame
} Seat;

struct LFVPart {
    LFVPart *previous, *next;
    LFVPartInfo info;
    Seat *seat;
    AVFifo *packets, *frames;
    size_t nb_ready;                      ///< of those frames, the ones that have been released
    int64_t nb_packets, nb_frames, bytes; ///< all that it has had
    int is_closed, is_cut_short, is_draining, is_finished;
    int status;
    LFVError error;
};

struct LFVQueue {
    LFVQueueLimits limits;
    AVMutex lock;
    AVCond wake_reader, wake_graph;
    Seat seat[LFV_MAX_JOBS];
    LFVPace pace[2]; ///< by on_gpu

    LFVPart *oldest, *newest, *untaken;
    int nb_parts;
    int64_t packet_bytes, frame_bytes;
    int64_t part_bytes, bytes_a_frame;    ///< of the last part that was finished
    int64_t closed_parts, closed_packets; ///< give the mean length of a part
    int is_stopped;
    int status; ///< the reader's, once it has ended
    LFVError error;
};

int ff_lfv_queue_create(LFVQueue **queue, const LFVQueueLimits *limits)
{
    LFVQueue *q = *queue = av_mallocz(sizeof(*q));

    if (!q)
        return AVERROR(ENOMEM);
    q->limits = *limits;
    q->lock = (AVMutex)AV_MUTEX_INITIALIZER;
    q->wake_reader = q->wake_graph = (AVCond)PTHREAD_COND_INITIALIZER;
    for (int i = 0; i < limits->nb_seats; i++) {
        q->seat[i] = (Seat){ .wake = PTHREAD_COND_INITIALIZER, .on_gpu = i < limits->nb_on_gpu };
        q->seat[i].is_late = q->seat[i].on_gpu && i >= limits->nb_on_gpu - limits->nb_late;
        q->pace[q->seat[i].on_gpu].nb_seats += !q->seat[i].is_late;
    }
    return 0;
}

static void free_part(LFVPart *part)
{
    AVPacket *packet;
    Entry entry;

    while (part->packets && av_fifo_read(part->packets, &packet, 1) >= 0)
        av_packet_free(&packet);
    while (part->frames && av_fifo_read(part->frames, &entry, 1) >= 0)
        av_frame_free(&entry.frame);
    av_fifo_freep2(&part->packets);
    av_fifo_freep2(&part->frames);
    av_free(part);
}

static void drop_oldest(LFVQueue *q)
{
    LFVPart *part = q->oldest;

    q->oldest = part->next;
    *(q->oldest ? &q->oldest->previous : &q->newest) = NULL;
    q->nb_parts--;
    free_part(part);
}

void ff_lfv_queue_free(LFVQueue **queue)
{
    while (*queue && (*queue)->oldest)
        drop_oldest(*queue);
    av_freep(queue);
}

void ff_lfv_queue_stop(LFVQueue *q)
{
    ff_mutex_lock(&q->lock);
    q->is_stopped = 1;
    ff_cond_signal(&q->wake_reader);
    for (int i = 0; i < q->limits.nb_seats; i++)
        ff_cond_signal(&q->seat[i].wake);
    ff_mutex_unlock(&q->lock);
}

static int unlock(LFVQueue *q, int ret)
{
    ff_mutex_unlock(&q->lock);
    return ret;
}

static int nb_seated(const LFVQueue *q)
{
    return q->pace[0].nb_seats + q->pace[1].nb_seats;
}

/* A seat that has a share of the room to itself need not look to the others. */
static int64_t lag_among(const LFVQueue *q, int nb_seats, int64_t bytes)
{
    if (q->limits.seat_bytes < q->limits.frame_bytes)
        return 0;
    return ff_lfv_pace_lag(nb_seats, q->closed_packets / FFMAX(q->closed_parts, 1),
                           FFMAX(q->limits.frame_bytes / FFMAX(bytes, 1), 1));
}

static int would_hold_up_others(const LFVQueue *q, const Seat *seat)
{
    double room;

    if (!q->part_bytes)
        return 0;
    room = FFMIN((double)FFMAX(q->limits.frame_bytes, 1) / (double)q->part_bytes,
                 PARTS_A_SEAT * q->limits.nb_seats);
    return ff_lfv_pace_holds_up(&q->pace[seat->on_gpu], &q->pace[!seat->on_gpu],
                                lag_among(q, nb_seated(q), q->bytes_a_frame) ? 0 : room);
}

static int has_handed_out_all(const LFVQueue *q)
{
    return q->status < 0 && !q->untaken;
}

static void hand_out_parts(LFVQueue *q)
{
    for (Seat *seat = q->seat; q->untaken && seat < q->seat + q->limits.nb_seats; seat++) {
        if (seat->part || seat->is_late || seat->has_left || would_hold_up_others(q, seat) ||
            (q->untaken->info.is_first && seat < q->seat + q->limits.first_seat))
            continue;
        seat->part = q->untaken;
        seat->part->seat = seat;
        q->untaken = seat->part->next;
        ff_cond_signal(&seat->wake);
    }
    /* It takes long to close an NVDEC session, so an idle one does not wait for the others. */
    for (int i = 0; has_handed_out_all(q) && i < q->limits.nb_seats; i++)
        ff_cond_signal(&q->seat[i].wake);
}

static AVFifo *new_fifo(size_t element_size)
{
    AVFifo *fifo = av_fifo_alloc2(1, element_size, AV_FIFO_FLAG_AUTO_GROW);

    if (fifo)
        av_fifo_auto_grow_limit(fifo, INT_MAX);
    return fifo;
}

int ff_lfv_queue_add_part(LFVQueue *q, LFVPart **added, const LFVPartInfo *info)
{
    LFVPart *part = av_mallocz(sizeof(*part));

    if (!part)
        return AVERROR(ENOMEM);
    part->info = *info;
    if (!(part->packets = new_fifo(sizeof(AVPacket *))) ||
        !(part->frames = new_fifo(sizeof(Entry)))) {
        free_part(part);
        return AVERROR(ENOMEM);
    }
    ff_mutex_lock(&q->lock);
    while (!q->is_stopped && q->nb_parts == PARTS_A_SEAT * q->limits.nb_seats)
        ff_cond_wait(&q->wake_reader, &q->lock);
    *(q->newest ? &q->newest->next : &q->oldest) = part;
    part->previous = q->newest;
    *added = q->newest = part;
    q->nb_parts++;
    if (!q->untaken)
        q->untaken = part;
    hand_out_parts(q);
    return unlock(q, q->is_stopped ? AVERROR_EXIT : 0);
}

static int64_t packet_bytes(const AVPacket *packet)
{
    return (int64_t)sizeof(*packet) + (packet->buf ? (int64_t)packet->buf->size : 0);
}

static int has_room_for_packet(const LFVQueue *q)
{
    return q->packet_bytes < q->limits.packet_bytes ||
           (q->oldest && !q->oldest->is_closed && !av_fifo_can_read(q->oldest->packets));
}

int ff_lfv_queue_put_packet(LFVQueue *q, LFVPart *part, AVPacket *packet)
{
    AVPacket *own = av_packet_alloc();
    int ret;

    if (!own)
        return AVERROR(ENOMEM);
    av_packet_move_ref(own, packet);
    ff_mutex_lock(&q->lock);
    while (!q->is_stopped && !has_room_for_packet(q))
        ff_cond_wait(&q->wake_reader, &q->lock);
    if ((ret = q->is_stopped ? AVERROR_EXIT : av_fifo_write(part->packets, &own, 1)) < 0) {
        av_packet_free(&own);
        return unlock(q, ret);
    }
    q->packet_bytes += packet_bytes(own);
    part->nb_packets++;
    if (part->seat && av_fifo_can_read(part->packets) == 1)
        ff_cond_signal(&part->seat->wake);
    return unlock(q, 0);
}

static void close_part(LFVPart *part)
{
    part->is_closed = 1;
    if (part->seat)
        ff_cond_signal(&part->seat->wake);
}

void ff_lfv_queue_close_part(LFVQueue *q, LFVPart *part)
{
    ff_mutex_lock(&q->lock);
    q->closed_parts++;
    q->closed_packets += part->nb_packets;
    close_part(part);
    ff_mutex_unlock(&q->lock);
}

void ff_lfv_queue_end(LFVQueue *q, int status, const LFVError *err)
{
    ff_mutex_lock(&q->lock);
    for (LFVPart *part = q->oldest; part; part = part->next) {
        part->is_cut_short = !part->is_closed && status != AVERROR_EOF;
        close_part(part);
    }
    q->status = status;
    q->error = *err;
    hand_out_parts(q);
    ff_cond_signal(&q->wake_graph);
    ff_mutex_unlock(&q->lock);
}

/* Time that a decoder spends waiting, or setting itself up, says nothing of its pace. */
static void time_frame(LFVQueue *q, Seat *seat)
{
    const int64_t now = av_gettime_relative();

    if (seat->nb_awake++ >= UNTIMED_FRAMES) {
        q->pace[seat->on_gpu].microseconds += now - seat->last_frame;
        q->pace[seat->on_gpu].frames++;
    }
    seat->last_frame = now;
}

static void sleep_in_seat(LFVQueue *q, Seat *seat)
{
    seat->nb_awake = 0;
    ff_cond_wait(&seat->wake, &q->lock);
}

int ff_lfv_queue_take_part(LFVQueue *q, int index, LFVPartInfo *info)
{
    Seat *seat = &q->seat[index];

    ff_mutex_lock(&q->lock);
    while (!q->is_stopped && !seat->part && !seat->has_left && !has_handed_out_all(q))
        sleep_in_seat(q, seat);
    if (q->is_stopped || !seat->part)
        return unlock(q, AVERROR_EXIT);
    *info = seat->part->info;
    return unlock(q, 0);
}

int ff_lfv_queue_get_packet(LFVQueue *q, int index, AVPacket **packet)
{
    Seat *seat = &q->seat[index];
    LFVPart *part;

    ff_mutex_lock(&q->lock);
    part = seat->part;
    while (!q->is_stopped && !av_fifo_can_read(part->packets) && !part->is_closed)
        sleep_in_seat(q, seat);
    if (q->is_stopped)
        return unlock(q, AVERROR_EXIT);
    if (av_fifo_read(part->packets, packet, 1) < 0) {
        part->is_draining = 1;
        return unlock(q, AVERROR_EOF);
    }
    q->packet_bytes -= packet_bytes(*packet);
    if (has_room_for_packet(q))
        ff_cond_signal(&q->wake_reader);
    return unlock(q, 0);
}

static int is_too_close_behind(const LFVQueue *q, const LFVPart *part, int64_t bytes)
{
    const LFVPart *previous = part->previous;
    const int64_t lag = previous && !previous->is_finished ? lag_among(q, nb_seated(q), bytes) : 0;

    return lag && part->nb_frames + lag > previous->nb_frames;
}

static int has_room_for_frame(const LFVQueue *q, const LFVPart *part, int64_t bytes)
{
    if (part == q->oldest && part->nb_ready < FEW_FRAMES)
        return 1;
    return (q->nb_parts > 1 || part->nb_ready < MANY_FRAMES) &&
           q->frame_bytes + bytes <= q->limits.frame_bytes &&
           part->seat->bytes + bytes <= q->limits.seat_bytes &&
           !is_too_close_behind(q, part, bytes);
}

/* Room goes to the earliest part that can use it, as its frames are needed first. */
static void offer_room(LFVQueue *q)
{
    for (const LFVPart *part = q->oldest; part && part->seat; part = part->next) {
        Seat *seat = part->seat;

        if (seat->part == part && seat->wanted && has_room_for_frame(q, part, seat->wanted)) {
            seat->wanted = 0;
            ff_cond_signal(&seat->wake);
            return;
        }
    }
}

int ff_lfv_queue_reserve(LFVQueue *q, int index, int64_t bytes)
{
    Seat *seat = &q->seat[index];

    ff_mutex_lock(&q->lock);
    while (!q->is_stopped && !has_room_for_frame(q, seat->part, bytes)) {
        seat->wanted = bytes;
        sleep_in_seat(q, seat);
    }
    seat->wanted = 0;
    seat->reserved = bytes;
    seat->bytes += bytes;
    q->frame_bytes += bytes;
    return unlock(q, q->is_stopped ? AVERROR_EXIT : 0);
}

int ff_lfv_queue_put_frame(LFVQueue *q, int index, AVFrame *frame)
{
    Seat *seat = &q->seat[index];
    LFVPart *part;
    Entry entry;
    int ret;

    ff_mutex_lock(&q->lock);
    part = seat->part;
    entry = (Entry){ frame, seat->reserved, part->is_cut_short && part->is_draining };
    if ((ret = av_fifo_write(part->frames, &entry, 1)) < 0) {
        av_frame_free(&frame);
        return unlock(q, ret);
    }
    part->bytes += entry.bytes;
    part->nb_frames++;
    offer_room(q);
    time_frame(q, seat);
    return unlock(q, 0);
}

void ff_lfv_queue_release(LFVQueue *q, int index, int nb_held)
{
    LFVPart *part;

    ff_mutex_lock(&q->lock);
    part = q->seat[index].part;
    part->nb_ready = av_fifo_can_read(part->frames) - nb_held;
    if (part == q->oldest && part->nb_ready)
        ff_cond_signal(&q->wake_graph);
    ff_mutex_unlock(&q->lock);
}

static void admit_late_seats(LFVQueue *q)
{
    if (!ff_lfv_pace_has_run_long(&q->pace[1]))
        return;
    for (Seat *seat = q->seat; seat < q->seat + q->limits.nb_on_gpu; seat++) {
        if (seat->is_late && !lag_among(q, nb_seated(q) + 1, q->bytes_a_frame)) {
            seat->is_late = 0;
            q->pace[1].nb_seats++;
        }
    }
}

void ff_lfv_queue_finish_part(LFVQueue *q, int index, int status, const LFVError *err, int leave)
{
    Seat *seat = &q->seat[index];
    LFVPart *part;

    ff_mutex_lock(&q->lock);
    part = seat->part;
    part->is_finished = 1;
    if ((part->status = status) < 0)
        part->error = *err;
    q->part_bytes = part->bytes;
    q->bytes_a_frame = part->bytes / FFMAX(part->nb_frames, 1);
    seat->part = NULL;
    if (!seat->on_gpu && lag_among(q, nb_seated(q), q->bytes_a_frame) &&
        ff_lfv_pace_has_one_too_many(&q->pace[0], &q->pace[1])) {
        /* The pace of those that stay is yet to be seen. */
        q->pace[0].frames = q->pace[0].microseconds = 0;
        leave = 1;
    }
    if (leave && nb_seated(q) > 1) {
        seat->has_left = 1;
        q->pace[seat->on_gpu].nb_seats--;
    }
    admit_late_seats(q);
    hand_out_parts(q);
    offer_room(q);
    ff_cond_signal(&q->wake_graph);
    ff_mutex_unlock(&q->lock);
}

static int take_frame(LFVQueue *q, AVFrame **frame)
{
    LFVPart *part = q->oldest;
    Entry entry;

    av_fifo_read(part->frames, &entry, 1);
    part->nb_ready--;
    part->seat->bytes -= entry.bytes;
    q->frame_bytes -= entry.bytes;
    offer_room(q);
    *frame = entry.frame;
    return entry.is_doubtful;
}

int ff_lfv_queue_has_frame(LFVQueue *q)
{
    ff_mutex_lock(&q->lock);
    return unlock(q, q->oldest && q->oldest->nb_ready);
}

int ff_lfv_queue_get_frame(LFVQueue *q, AVFrame **frame, LFVError *err)
{
    ff_mutex_lock(&q->lock);
    for (;;) {
        const LFVPart *part = q->oldest;

        if (part && part->nb_ready)
            return unlock(q, take_frame(q, frame));
        if (part ? part->status < 0 : q->status < 0) {
            *err = part ? part->error : q->error;
            return unlock(q, part ? part->status : q->status);
        }
        if (part && part->is_finished) {
            drop_oldest(q);
            offer_room(q);
            ff_cond_signal(&q->wake_reader);
        } else {
            ff_cond_wait(&q->wake_graph, &q->lock);
        }
    }
}
