/*
 * Runs the tests under the sanitizers. FUZZ_FACTOR makes the fuzzing longer.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include <libavformat/avformat.h>

#include "tests.h"

/*
 * AddressSanitizer's own strstr() measures the whole text byte by byte, and loading a module
 * searches megabytes of PTX many times. Its memmem() checks the same bytes quickly.
 */
char *strstr(const char *text, const char *wanted)
{
    const char *end = rawmemchr(text, 0);

    return memmem(text, end + 1 - text, wanted, strlen(wanted));
}

int main(void)
{
    int failed = 0;

    av_log_set_level(getenv("V") ? AV_LOG_INFO : AV_LOG_QUIET);
    failed |= report("sanitized: matching equals exhaustive search", test_matching());
    failed |= report("sanitized: neighbours equal exhaustive search", test_nearest());
    failed |= report("sanitized: numbers are printed as by printf", test_fields());
    failed |= report("sanitized: our logarithm equals libm's", test_logarithm());
    failed |= report("sanitized: 10000 tracks", test_crowd());
    failed |=
        report("sanitized: diffusing objects switch no more than in trackpy", test_diffusion());
    failed |= report("sanitized: ellipses that swim through each other", test_swimming_ellipses());
    failed |= report("sanitized: a count on noise, with runs in any order", test_sharing_noise());
    failed |= report("sanitized: every filter has an example", test_examples());
    failed |= report("sanitized: fuzz lists, sizes and masks", fuzz_parsers());
    failed |= report("sanitized: fuzz commands", fuzz_commands());
    failed |= report("sanitized: fuzz grids and counts", fuzz_fixed_options());
    failed |= report("sanitized: fuzz records", fuzz_records());
    failed |= report("sanitized: fuzz Netpbm headers and file names", fuzz_netpbm_and_names());
    if (av_find_input_format("tiffstack"))
        failed |= report("sanitized: fuzz TIFF stacks", fuzz_tiff());
    else
        printf("SKIP sanitized: fuzz TIFF stacks (this build has no libtiff)\n");
    failed |= report("sanitized: memory limits of cgroups", test_memory_limits());
    failed |= report("sanitized: decoders that would slow the others down", test_pace());
    failed |= report("sanitized: records of version 1 still open", test_records_of_version_1());
    failed |= report("sanitized: records of version 2 still open", test_records_of_version_2());
    failed |= report("sanitized: records of version 3 still open", test_records_of_version_3());
    failed |= report("sanitized: records of version 4 still open", test_records_of_version_4());
    failed |=
        report("sanitized: a record with an unknown column", test_records_with_unknown_column());
    if (!avfilter_get_by_name("gaussian_cuda")) {
        printf("SKIP sanitized: driver faults (this build has no CUDA filters)\n");
        return failed;
    }
    failed |= report("sanitized: fuzz commands of the CUDA filters", fuzz_cuda_commands());
    failed |= report("sanitized: launchers and kernels agree", test_kernels());
    failed |= report("sanitized: each driver call fails in turn", test_every_fault());
    failed |= report("sanitized: the same, in sources and transfers", test_transfer_faults());
    failed |= report("sanitized: no allocation or needless wait after set-up", test_steady_state());
    failed |=
        report("sanitized: GPUs without tensor cores, or that need PTX", test_other_devices());
    failed |= report("sanitized: behind a pool without memory", test_own_pools());
    failed |= report("sanitized: frames in flight leave in order, and in time", test_ring());
    failed |= report("sanitized: frames that are waiting share their launches", test_batches());
    failed |= report("sanitized: the automatic async_depth", test_automatic_depth());
    failed |= report("sanitized: frames of another device or format", test_foreign_frames());
    failed |= report("sanitized: GPU memory on pictures of extreme shapes", test_gpu_memory());
    return failed;
}
