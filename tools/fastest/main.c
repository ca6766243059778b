/*
 * cuda-find-fastest-device: chooses a GPU by measuring.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include <errno.h>
#include <getopt.h>
#include <stdlib.h>
#include <string.h>

#include "vision/base/parse.h"
#include "fastest.h"
#include "tools/formats.h"
#include "tools/threads.h"

#define PROGRAM "cuda-find-fastest-device"

typedef void Printer(FILE *out, const Candidate *list, int count);

static const char usage[] =
    "usage: " PROGRAM " [--best | --json] [--size WxH] [--format NAME]\n"
    "Runs a blur, a dilation and a centroid on each CUDA device, checks the results,\n"
    "and ranks the devices by the time that they take.\n"
    "\n"
    "  --best         print only the index of the fastest, for -hwaccel_device\n"
    "  --json         print the ranking as JSON\n"
    "  --size WxH     of the frames (1920x1080)\n"
    "  --format NAME  of the frames, as FFmpeg names it (nv12)\n"
    "  --help         print this\n"
    "  --version      print the version\n";

_Noreturn static void quit(int status, const char *message)
{
    fprintf(stderr, PROGRAM ": %s\n", message);
    exit(status);
}

static int can_measure(const LFVFormat *fmt)
{
    return fmt && lfv_cuda_takes(fmt) && !lfv_is_float(fmt);
}

static LFVFormat parse_format(const char *text)
{
    for (const LFVFormat *f = lfv_formats; f->name; f++) {
        char little[32];

        snprintf(little, sizeof(little), "%sle", f->name);
        if ((lfv_is_word(text, f->name) || lfv_is_word(text, little)) && can_measure(f))
            return *f;
    }
    fprintf(stderr, PROGRAM ": --format: '%s' is not one of", text);
    for (const LFVFormat *f = lfv_formats; f->name; f++)
        if (can_measure(f))
            fprintf(stderr, " %s", f->name);
    fprintf(stderr, "\n");
    exit(2);
}

static Printer *parse_arguments(int argc, char **argv, LFVSetup *setup)
{
    static const struct option options[] = {
        { "best", 0, NULL, 'b' },
        { "json", 0, NULL, 'j' },
        { "size", 1, NULL, 's' },
        { "format", 1, NULL, 'f' },
        { "help", 0, NULL, 'h' },
        { "version", 0, NULL, 'v' },
        { 0 },
    };
    int best = 0, json = 0, option;
    LFVError err;

    while ((option = getopt_long(argc, argv, "h", options, NULL)) != -1) {
        best |= option == 'b';
        json |= option == 'j';
        if (option == 's' &&
            lfv_parse_size("--size", optarg, &setup->in->w, &setup->in->h, LFV_MAX_SIDE, &err) < 0)
            quit(2, err.text);
        if (option == 'f')
            setup->in->fmt = parse_format(optarg);
        if (option == 'h' || option == 'v')
            exit(fputs(option == 'h' ? usage : PROGRAM " (" PACKAGE_NAME ") " PACKAGE_VERSION "\n",
                       stdout) < 0);
        if (option == '?')
            exit(2);
    }
    if (optind < argc)
        quit(2, "it takes only options; see --help");
    if (best && json)
        quit(2, "--best and --json exclude each other");
    return best ? print_best : json ? print_json : print_table;
}

int main(int argc, char **argv)
{
    LFVSetup setup = { .in = { { *lfv_format_find("nv12"), 1920, 1080 } },
                       .threads = lfv_all_processors() };
    Printer *print = parse_arguments(argc, argv, &setup);
    Candidate *list;
    LFVDriver driver;
    LFVError err;
    int count = 0, found;

    if (lfv_driver_load(&driver, &err) < 0 || LFV_CU(&driver, &err, cuInit, 0) < 0 ||
        LFV_CU(&driver, &err, cuDeviceGetCount, &count) < 0)
        quit(1, err.text);
    if (count < 1)
        quit(1, "there is no CUDA device");
    if (!(list = calloc(count, sizeof(*list))))
        quit(1, "out of memory");
    for (int i = 0; i < count; i++) {
        list[i].index = i;
        probe_device(&list[i], &driver, &setup);
    }
    found = rank_devices(list, count);
    print(stdout, list, count);
    if (!found)
        fprintf(stderr, PROGRAM ": no device can be used; device %d: %s\n", list->index,
                list->problem.text);
    free(list);
    cuda_free_functions(&driver.cu);
    if (fflush(stdout))
        quit(1, strerror(errno));
    return !found;
}
