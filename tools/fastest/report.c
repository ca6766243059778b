/*
 * Ranks devices, and prints the ranking.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include <math.h>

#include "fastest.h"

#define TIE 1.02

static int usable(const Candidate *c)
{
    return !*c->problem.text;
}

int rank_devices(Candidate *list, int count)
{
    for (int place = 0; place < count; place++) {
        double fastest = INFINITY;
        int winner = -1;
        Candidate displaced = list[place];

        for (int i = place; i < count; i++)
            if (usable(&list[i]))
                fastest = fmin(fastest, list[i].time);
        for (int i = place; i < count; i++)
            if ((usable(&list[i]) ? list[i].time <= fastest * TIE : isinf(fastest)) &&
                (winner < 0 || list[i].index < list[winner].index))
                winner = i;
        list[place] = list[winner];
        list[winner] = displaced;
    }
    return count && usable(list);
}

void print_table(FILE *out, const Candidate *list, int count)
{
    fprintf(out, "%5s  %-24s  %-40s  %-12s  %8s  %8s  %6s  %11s\n", "index", "name", "UUID",
            "PCI address", "free MiB", "us/frame", "spread", "upload GB/s");
    for (const Candidate *c = list; c < list + count; c++) {
        fprintf(out, "%5d  %-24s  %-40s  %-12s  %8zu  ", c->index, c->name, c->uuid, c->pci,
                c->free_memory >> 20);
        if (usable(c))
            fprintf(out, "%8.1f  %6.1f  %11.1f\n", c->time, c->spread, c->upload);
        else
            fprintf(out, "unusable: %s\n", c->problem.text);
    }
    if (count && usable(list))
        fprintf(out, "-hwaccel_device %d\n", list->index);
}

static void print_string(FILE *out, const char *key, const char *text)
{
    fprintf(out, ", \"%s\": \"", key);
    for (; *text; text++)
        fprintf(out, *text == '"' || *text == '\\' || (unsigned char)*text < ' ' ? "\\u%04x" : "%c",
                *text);
    fputc('"', out);
}

void print_json(FILE *out, const Candidate *list, int count)
{
    if (count && usable(list))
        fprintf(out, "{\"best\": %d, \"devices\": [\n", list->index);
    else
        fprintf(out, "{\"best\": null, \"devices\": [\n");
    for (const Candidate *c = list; c < list + count; c++) {
        fprintf(out, "  {\"index\": %d", c->index);
        print_string(out, "name", c->name);
        print_string(out, "uuid", c->uuid);
        print_string(out, "pci", c->pci);
        fprintf(out, ", \"free_bytes\": %zu, \"usable\": %s", c->free_memory,
                usable(c) ? "true" : "false");
        if (usable(c))
            fprintf(out, ", \"frame_us\": %.2f, \"spread_us\": %.2f, \"upload_gb_s\": %.2f",
                    c->time, c->spread, c->upload);
        else
            print_string(out, "error", c->problem.text);
        fprintf(out, "}%s\n", c + 1 < list + count ? "," : "");
    }
    fprintf(out, "]}\n");
}

void print_best(FILE *out, const Candidate *list, int count)
{
    if (count && usable(list))
        fprintf(out, "%d\n", list->index);
}
