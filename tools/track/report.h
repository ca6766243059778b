/*
 * report.html: one file that needs no network and no script.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_TOOLS_TRACK_REPORT_H
#define LFV_TOOLS_TRACK_REPORT_H

#include "overview.h"

typedef struct Report {
    const Command *command;
    const char *shell_command;
    const Run *run;
    const Overview *overview;
    const char *summary; ///< the path of that file
} Report;

Status print_report(AVBPrint *page, const Report *report);

/** The settings in one sentence, without its full stop. */
void print_findings(AVBPrint *text, const Scene *scene);

#endif /* LFV_TOOLS_TRACK_REPORT_H */
