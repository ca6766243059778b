/*
 * All that differs between FFmpeg 7.1, 8.1 and 9.0.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_FILTER_BASE_COMPAT_H
#define LFV_FILTER_BASE_COMPAT_H

#include "filters.h"
#include "formats.h"
#include "version_major.h"

#if LIBAVFILTER_VERSION_MAJOR < 11
typedef AVFilter LFVFilterEntry;
#define LFV_PUBLIC(field)                     .field
#define LFV_INTERNAL_FLAGS(filter)            ((filter)->flags_internal)
#define LFV_ANY_ALPHA_MODE(config, ret)       (ret)
#define LFV_ALPHA_MODE_OF(config, frame, ret) (ret)
#else
typedef FFFilter LFVFilterEntry;
#define LFV_PUBLIC(field)          .p.field
#define LFV_INTERNAL_FLAGS(filter) (fffilter(filter)->flags_internal)
#define LFV_ANY_ALPHA_MODE(config, ret) \
    ((ret) < 0 ? (ret) : ff_formats_ref(ff_all_alpha_modes(), &(config)->alpha_modes))
#define LFV_ALPHA_MODE_OF(config, frame, ret)                                  \
    ((ret) < 0 || !(frame)->alpha_mode                                         \
         ? (ret)                                                               \
         : ff_formats_ref(ff_make_formats_list_singleton((frame)->alpha_mode), \
                          &(config)->alpha_modes))
#endif

#endif /* LFV_FILTER_BASE_COMPAT_H */
