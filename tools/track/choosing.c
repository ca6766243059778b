/*
 * Chooses, in this order: a first background, the sign, the threshold and the size of a body, the
 * kind of the objects, a background without animals, the arenas, and the count.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include <math.h>

#include "vision/background/model.h"
#include "vision/morphology/morphology.h"
#include "camera.h"
#include "choosing.h"
#include "command.h"
#include "counting.h"
#include "graph.h"
#include "light.h"
#include "motionless.h"
#include "particles.h"
#include "sign.h"
#include "specks.h"
#include "text.h"

/* Objects stand out by at least this multiple of the lowest threshold that the noise allows. */
#define LEAST_CONTRAST 1.5

#define MOST_PIECES 6 /* that are tried as the parts of fewer animals */
#define CROWD       10
/* The factors by which a thing may differ from an animal. At a wall, only a part of one shows. */
#define LIKE_IN_THE_OPEN 1.5
#define LIKE_IN_A_WELL   2.5
#define ROUNDING         1e-6

typedef struct Chooser {
    Scene *scene;
    Sample *sample;
    const Settings *given;
    const Options *options;
    const char *video;

    Comparison comparison;
    double peak;         ///< the strongest difference that is there often
    double contrast;     ///< of the objects
    int least_threshold; ///< keeps weaker things of another kind out
    Blobs blobs;         ///< at the scene's threshold
    Body body;
    Wells arenas; ///< where they were given
} Chooser;

static Status give_up(const Chooser *c, const char *reason)
{
    if (!c->video)
        return STATUS_NOTHING_FOUND;
    return complain(STATUS_NOTHING_FOUND,
                    "In '%s', nothing convincing was found: %s. If there is something, say what to "
                    "look for with --sign, --threshold and --size, or where with --roi.",
                    c->video, reason);
}

/* Has the filters read a user's file for a black picture, so that it counts just as it will in the
 * run. */
static Status read_through(Picture **result, const Chooser *c, AVBPrint *filters)
{
    Picture *black = picture_like(c->sample->pictures[0]);
    char *text = text_end(filters);
    AVFrame *frame;
    const int ret = filter_frame(&frame, black->frame, text);

    if (ret >= 0)
        *result = picture_of_frame(frame);
    av_frame_free(&frame);
    picture_free(&black);
    av_free(text);
    return ret < 0 ? complain(STATUS_ERROR, "%s", ffmpeg_error(ret)) : STATUS_DONE;
}

static Status read_background(Chooser *c)
{
    AVBPrint filter;

    text_begin(&filter);
    av_bprintf(&filter, "background=file=");
    print_path_in_graph(&filter, c->options->background_file);
    return read_through(&c->scene->background, c, &filter);
}

static Status read_arenas(Chooser *c)
{
    AVBPrint filter;
    Status status;

    text_begin(&filter);
    av_bprintf(&filter, "blobs=-1:output=labels");
    print_roi(&filter, c->options);
    print_given_arenas(&filter, c->options);
    if ((status = read_through(&c->arenas.labels, c, &filter)))
        return status;
    for (int i = 0; i < picture_area(c->arenas.labels); i++)
        c->arenas.count = FFMAX(c->arenas.count, picture_level(c->arenas.labels, i));
    return STATUS_DONE;
}

static Status find_roi(Chooser *c)
{
    const LFVSpec *spec = &c->sample->pictures[0]->spec;
    Rectangle roi = c->options->roi.w ? c->options->roi : (Rectangle){ 0, 0, spec->w, spec->h };

    if (roi.x >= spec->w || roi.y >= spec->h)
        return complain(STATUS_ERROR, "--roi lies outside '%s', which is %dx%d.", c->video, spec->w,
                        spec->h);
    c->scene->roi = c->comparison.roi =
        (Rectangle){ roi.x, roi.y, FFMIN(roi.w, spec->w - roi.x), FFMIN(roi.h, spec->h - roi.y) };
    return STATUS_DONE;
}

static Status make_first_background(Chooser *c)
{
    const enum Background kind = c->options->background;
    Scene *scene = c->scene;
    Sample *sample = c->sample;
    int has_changed;

    if (kind == BACKGROUND_FILE && read_background(c))
        return STATUS_ERROR;
    if (kind != BACKGROUND_FILE)
        scene->background =
            picture_statistic(sample->pictures, sample->count, LFV_STATISTIC_MEDIAN);
    has_changed =
        kind != BACKGROUND_NONE && c->given->has_gain && even_out_light(sample, scene->background);
    if (has_changed && kind != BACKGROUND_FILE) {
        picture_free(&scene->background);
        scene->background =
            picture_statistic(sample->pictures, sample->count, LFV_STATISTIC_MEDIAN);
    }
    /* The light may also change between the pictures of the sample. */
    if (c->given->has_gain == UNSET)
        scene->settings.has_gain =
            kind != BACKGROUND_NONE && (has_changed || shows_light(scene->background));
    if (kind == BACKGROUND_NONE)
        for (int i = 0, level = picture_quantile(scene->background, 0.5);
             i < picture_area(scene->background); i++)
            picture_set(scene->background, i, level);
    scene->subtracts = kind != BACKGROUND_NONE;
    c->comparison.background = scene->background;
    return STATUS_DONE;
}

/* The choices are made as if the clocks stood still. */
static void stop_clocks(const Chooser *c)
{
    Scene *scene = c->scene;

    if (c->options->background == BACKGROUND_CHOSEN)
        scene->nb_clocks = find_clocks(scene->clocks, c->sample, scene->background);
    for (int k = 0; k < scene->nb_clocks; k++)
        for (int i = 0; i < c->sample->count; i++)
            picture_paint(c->sample->pictures[i], scene->clocks[k], scene->background, 0);
}

/* Nothing is lighter than white, or darker than black. */
static void hide_clocks(const Scene *scene)
{
    for (int k = 0; k < scene->nb_clocks; k++)
        picture_paint(
            scene->background, scene->clocks[k], NULL,
            scene->settings.sign == LFV_SIGN_LIGHTER ? picture_max_value(scene->background) : 0);
}

/* Without a background, the user's threshold is a level, and the scene's a difference from the flat
 * one. */
static int given_threshold(const Chooser *c)
{
    const double level = c->given->threshold * c->sample->scale + ROUNDING;
    const int floor_level = picture_level(c->scene->background, 0);

    if (c->options->background != BACKGROUND_NONE)
        return (int)fmin(level, UINT16_MAX);
    return (int)av_clipd(c->comparison.sign == LFV_SIGN_LIGHTER
                             ? level + c->sample->offset - floor_level
                             : floor_level - 1 - floor(level + c->sample->offset),
                         -1, UINT16_MAX);
}

static void find_body(Chooser *c)
{
    c->scene->threshold =
        c->given->threshold != NO_THRESHOLD
            ? given_threshold(c)
            : FFMAX3((int)(THRESHOLD_SHARE * c->contrast), c->comparison.noise, c->least_threshold);
    blobs_free(&c->blobs);
    c->blobs = find_all_blobs(&c->comparison, c->scene->threshold);
    c->body = typical_body(&c->blobs, c->sample->count, c->given->length);
}

/* The strongest difference may be that of a hand or a glint, so the bodies then give the contrast.
 */
static void measure(Chooser *c)
{
    const int count = c->sample->count, noise = c->comparison.noise;

    /* What is there for a quarter of the time goes before what is there only briefly. */
    c->contrast = peak_difference(&c->comparison, (count + 3) / 4);
    if (c->contrast < LEAST_CONTRAST * noise)
        c->contrast = peak_difference(&c->comparison, 2);
    c->peak = c->contrast;
    find_body(c);
    if (c->body.area && c->body.contrast < 0.9 * c->contrast) {
        c->contrast = c->body.contrast;
        find_body(c);
    }
}

static void measure_again(Chooser *c, Resting *resting)
{
    if (resting->has_changed) {
        compare(&c->comparison, c->scene->settings.closing);
        measure(c);
    }
    resting->has_changed = 0;
}

static void measure_closed(Chooser *c, double side)
{
    c->scene->settings.closing = side ? FFMIN((int)side | 1, LFV_MAX_MASK) : 0;
    compare(&c->comparison, c->scene->settings.closing);
    measure(c);
}

static Count count_in_one_arena(const Chooser *c)
{
    return count_objects(&c->blobs, &c->body, c->sample->count, NULL, 0);
}

/*
 * An animal with light and dark parts, or behind bars, falls into pieces. They are smaller than the
 * user has said, or else their number varies until they are joined.
 */
static void join_pieces(Chooser *c)
{
    const Body piece = typical_body(&c->blobs, c->sample->count, UNSET);
    Count apart, joined;

    if (c->given->closing != UNSET || !piece.area)
        return;
    if (c->given->length != UNSET) {
        if (piece.length < c->given->length / 1.5)
            measure_closed(c, c->given->length / 2);
        return;
    }
    if ((apart = count_in_one_arena(c)).is_plain || apart.count > MOST_PIECES)
        return;
    measure_closed(c, piece.length / 2);
    if (!c->body.area || !(joined = count_in_one_arena(c)).is_plain || joined.count > apart.count ||
        joined.count < c->given->count)
        measure_closed(c, 0);
}

static int has_movement(const Chooser *c)
{
    return c->blobs.count &&
           (c->given->threshold != NO_THRESHOLD || c->peak >= LEAST_CONTRAST * c->comparison.noise);
}

static void look_for_the_motionless(Chooser *c)
{
    Scene *scene = c->scene;

    for (int sign = LFV_SIGN_DARKER; sign <= LFV_SIGN_LIGHTER; sign++) {
        c->comparison.sign = sign;
        if ((c->given->sign != UNSET && c->given->sign != sign) ||
            !remove_motionless(scene->background, &c->comparison))
            continue;
        scene->settings.sign = sign;
        scene->is_motionless = 1;
        compare(&c->comparison, scene->settings.closing);
        measure(c);
        return;
    }
}

static void prefer_strong_specks(Chooser *c)
{
    const double contrast = contrast_of_strong_specks(&c->blobs, &c->body, c->sample->count);

    if (!contrast || c->given->threshold != NO_THRESHOLD || c->given->length != UNSET)
        return;
    c->scene->larger_length = c->body.length;
    c->least_threshold = (int)((contrast + c->body.contrast) / 2);
    measure(c);
}

static Status check_movement(const Chooser *c)
{
    double changed[MAX_SAMPLE_SIZE] = { 0 };

    for (const Blob *blob = c->blobs.list; blob < c->blobs.list + c->blobs.count; blob++)
        changed[blob->picture] += blob->area;
    if (quantile(changed, c->sample->count, 0.5) >
            c->comparison.roi.w * c->comparison.roi.h / 5.0 ||
        (!has_movement(c) && c->comparison.noise > picture_max_value(c->scene->background) / 2))
        return give_up(c, "much of the picture changes at once, as when the camera moves");
    if (!has_movement(c))
        return give_up(c, "nothing that moves stands out from the noise");
    return STATUS_DONE;
}

static Status choose_arenas(Chooser *c)
{
    const Options *o = c->options;
    Scene *scene = c->scene;

    if (c->given->nb_arenas && !o->arenas_file && c->body.area)
        scene->wells = find_wells(&c->comparison, &c->blobs, &c->body);
    /* The wells themselves are better than a grid over all of the picture. */
    if (o->columns && (o->roi.w || scene->wells.count != o->columns * o->rows)) {
        picture_free(&scene->wells.labels);
        scene->wells.count = 0;
    }
    if ((o->arenas_file || (o->columns && !scene->wells.count)) && read_arenas(c))
        return STATUS_ERROR;
    scene->settings.nb_arenas = scene->wells.count + c->arenas.count;
    scene->lacks_wells =
        c->given->nb_arenas > 0 && c->given->nb_arenas != scene->settings.nb_arenas;
    return STATUS_DONE;
}

static const Picture *labels_of(const Chooser *c)
{
    return c->arenas.labels ? c->arenas.labels : c->scene->wells.labels;
}

/* One that never stirs is taken for an animal in an empty well, or in the midst of a crowd like it.
 */
static void remove_the_last_resting(Chooser *c, Resting *resting)
{
    Picture *expected = NULL;

    if (labels_of(c))
        expected = find_empty_arenas(&c->blobs, &c->body, c->sample->count, labels_of(c),
                                     c->scene->settings.nb_arenas);
    else if (count_in_one_arena(c).count >= CROWD)
        expected = find_range_of_crowd(&c->blobs, &c->body, c->scene->background);
    remove_those_like(resting, &c->body, expected,
                      labels_of(c) ? LIKE_IN_A_WELL : LIKE_IN_THE_OPEN);
    measure_again(c, resting);
    picture_free(&expected);
    /* Whoever gives the count knows what the others are, and outside the wells there are no
     * animals. */
    for (int i = 0;
         c->options->settings.count == UNSET && !labels_of(c) && i < resting->nb_lookalikes; i++)
        c->scene->lookalikes[c->scene->nb_lookalikes++] = resting->lookalikes[i];
}

static Status choose_background_and_arenas(Chooser *c)
{
    const int mends = c->options->background == BACKGROUND_CHOSEN && !c->scene->larger_length;
    Resting resting = { &c->comparison, c->scene->background };
    Status status;

    if (mends) {
        remove_those_that_leave(&resting, c->contrast);
        measure_again(c, &resting);
        remove_owners_of(&resting, &c->blobs, c->contrast);
        measure_again(c, &resting);
    }
    join_pieces(c);
    if (!(status = choose_arenas(c)) && mends && c->body.area)
        remove_the_last_resting(c, &resting);
    resting_free(&resting);
    /* The outer wells of a plate are dimmer. */
    if (!status && labels_of(c) && c->body.area) {
        c->contrast = c->body.low_contrast;
        find_body(c);
    }
    return status;
}

static void choose_count(const Chooser *c)
{
    Settings *s = &c->scene->settings;
    const Count count =
        count_objects(&c->blobs, &c->body, c->sample->count, labels_of(c), s->nb_arenas);
    const double room = (double)c->comparison.roi.w * c->comparison.roi.h / FFMAX(s->nb_arenas, 1);

    if (s->count == UNSET)
        s->count = count.is_steady ? count.count : 0;
    if (s->drops_edge == UNSET)
        s->drops_edge = !s->nb_arenas && has_hands(&c->blobs, &c->body, c->sample->count);
    if (s->area == UNSET)
        s->area = c->body.area;
    if (s->length == UNSET)
        s->length = c->body.length;
    /* Two bodies, or a quarter of the way to the next object. */
    if (s->max_step == UNSET)
        s->max_step =
            ceil(fmax(2 * sqrt(s->area), sqrt(room / (s->count ? s->count : count.count)) / 4));
}

static Status choose_for_animals(Chooser *c)
{
    Scene *scene = c->scene;
    const Status status = choose_background_and_arenas(c);

    if (status)
        return status;
    if (!c->body.area)
        return give_up(c, c->given->length == UNSET
                              ? "all that changes is at the border, or flickers"
                              : "nothing of that size moves");
    choose_count(c);
    if (scene->settings.count && !labels_of(c) && c->options->settings.count == UNSET &&
        c->options->settings.length == UNSET)
        scene->smaller_length =
            length_of_smaller_movers(&c->blobs, &c->body, c->sample->count, scene->settings.count);
    scene->faint_threshold =
        FFMIN(FFMAX(scene->threshold / 2, c->comparison.noise), scene->threshold);
    scene->is_near_noise =
        c->given->threshold == NO_THRESHOLD && c->body.contrast < 2 * c->comparison.noise;
    return STATUS_DONE;
}

static Status choose_all(Chooser *c)
{
    Scene *scene = c->scene;
    Settings *s = &scene->settings;
    Status status;

    if ((status = find_roi(c)) || (status = make_first_background(c)))
        return status;
    stop_clocks(c);
    s->closing = FFMAX(s->closing, 0);
    s->sign = c->comparison.sign = s->sign == UNSET ? choose_sign(&c->comparison) : s->sign;
    if (c->options->background == BACKGROUND_EXTREME) {
        picture_free(&scene->background);
        c->comparison.background = scene->background = extreme_of(c->sample, s->sign);
    }
    compare(&c->comparison, s->closing);
    measure(c);
    if (!has_movement(c) && c->options->background == BACKGROUND_CHOSEN)
        look_for_the_motionless(c);
    if ((status = check_movement(c)))
        return status;
    prefer_strong_specks(c);
    if (s->has_particles == UNSET)
        s->has_particles = s->count <= 0 && !c->options->columns && !c->options->arenas_file &&
                           are_particles(&c->blobs, &c->body, c->sample->count);
    if (s->has_particles)
        choose_for_particles(scene, &c->comparison, &c->blobs, c->options);
    else if ((status = choose_for_animals(c)))
        return status;
    if (!s->has_particles && s->threshold == NO_THRESHOLD)
        s->threshold =
            (scene_level(scene, scene->threshold) - (scene->subtracts ? 0 : c->sample->offset)) /
            c->sample->scale;
    scene->camera_moves =
        !s->has_particles && camera_moves(c->sample, scene->background, c->comparison.roi,
                                          FFMAX(4 * c->comparison.noise, scene->threshold / 2));
    hide_clocks(scene);
    return STATUS_DONE;
}

Status choose(Scene *scene, Sample *sample, const Settings *given, const Options *options,
              const char *video)
{
    Chooser c = { scene, sample, given, options, video, .comparison = { sample } };
    Status status;

    *scene = (Scene){ *given };
    status = choose_all(&c);
    comparison_free(&c.comparison);
    blobs_free(&c.blobs);
    picture_free(&c.arenas.labels);
    return status;
}

int scene_level(const Scene *scene, int difference)
{
    const int floor_level = scene->subtracts ? 0 : picture_level(scene->background, 0);

    return av_clip(scene_is_inverted(scene) ? floor_level - 1 - difference
                                            : floor_level + difference,
                   0, picture_max_value(scene->background));
}

void scene_free(Scene *scene)
{
    picture_free(&scene->background);
    picture_free(&scene->wells.labels);
    steadying_free(&scene->steadying);
}
