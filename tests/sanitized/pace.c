/*
 * Which decoders are given parts. The expected answers come from adding up frames a second.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "decode/pace.h"
#include "tests.h"

static LFVPace at_rate(int nb_seats, int frames_a_second)
{
    return (LFVPace){ nb_seats, frames_a_second, 1000000 };
}

/* With a lag, all decoders go at the pace of the slowest. */
static int check_with_lag(int engines, int on_cpu, int cpu_rate, int engine_rate)
{
    const LFVPace cpu = at_rate(on_cpu, cpu_rate), gpu = at_rate(engines, engine_rate);
    const int together = (engines + on_cpu) * FFMIN(cpu_rate, engine_rate);

    EXPECT(ff_lfv_pace_holds_up(&cpu, &gpu, 0) == (together < engines * engine_rate),
           "%d in software at %d, beside %d engines", on_cpu, cpu_rate, engines);
    EXPECT(ff_lfv_pace_holds_up(&gpu, &cpu, 0) == (together < on_cpu * cpu_rate),
           "%d engines, beside %d in software at %d", engines, on_cpu, cpu_rate);
    EXPECT(ff_lfv_pace_has_one_too_many(&cpu, &gpu) ==
               (on_cpu > 1 && together < (engines + on_cpu - 1) * engine_rate),
           "one less than %d in software at %d, beside %d engines", on_cpu, cpu_rate, engines);
    return 0;
}

int test_pace(void)
{
    const LFVPace unknown = { .nb_seats = 2 }, slow = at_rate(2, 100), engine = at_rate(1, 300);
    int failed = 0;

    /* The engine's rate is a prime, so that no two choices are equally good. */
    for (int engines = 1; engines <= 7; engines++)
        for (int on_cpu = 1; on_cpu <= 2; on_cpu++)
            for (int rate = 10; rate < 1000; rate += 10)
                failed |= check_with_lag(engines, on_cpu, rate, 197);

    /* While software decodes one part, the engine decodes three, of which two must wait. */
    EXPECT(!ff_lfv_pace_holds_up(&slow, &engine, 2.1), "there is room for them");
    EXPECT(ff_lfv_pace_holds_up(&slow, &engine, 1.9), "there is no room for them");
    EXPECT(!ff_lfv_pace_holds_up(&unknown, &engine, 0) &&
               !ff_lfv_pace_has_one_too_many(&unknown, &engine),
           "a decoder is tried before it is judged");

    /* With parts of 100 frames and a lag of 20, there wait 80 + 60 + 40 + 20 frames. */
    EXPECT(ff_lfv_pace_lag(5, 100, 200) == 20, "the lag that fills the room");
    EXPECT(!ff_lfv_pace_lag(5, 100, 400), "no lag where all parts fit");

    /* The time is that of all sessions together. */
    EXPECT(!ff_lfv_pace_has_run_long(&(LFVPace){ 7, 20000, 6300000 }), "seven have run 0.9 s");
    EXPECT(ff_lfv_pace_has_run_long(&(LFVPace){ 7, 20000, 7700000 }), "seven have run 1.1 s");
    EXPECT(!ff_lfv_pace_has_run_long(&(LFVPace){ 0, 20000, 7700000 }), "NVDEC has given up");
    return failed;
}
