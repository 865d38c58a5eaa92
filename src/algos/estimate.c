#include "algos/estimate.h"

/* Less than a scheduler gives another thread in one turn. */
enum { LEAST_INTERRUPTION_NANOSECONDS = 500000 };

static bool looks_interrupted(int64_t time, int64_t usual)
{
    return time > 2 * usual && time - usual > LEAST_INTERRUPTION_NANOSECONDS;
}

void rlc_estimate_note(rlc_estimate *estimate, int64_t taken)
{
    const int64_t expected = estimate->nanoseconds;
    const bool overran = expected && looks_interrupted(taken, expected);
    if (!expected || (!estimate->confirmed && looks_interrupted(expected, taken)))
        estimate->nanoseconds = taken + 1;
    else if (overran && !estimate->overran)
        estimate->nanoseconds += expected / 16;
    else if (taken > expected)
        estimate->nanoseconds += (taken < 2 * expected ? taken - expected : expected) / 2;
    else
        estimate->nanoseconds -= (expected - taken) / 16;
    estimate->confirmed = expected != 0;
    estimate->overran = overran;
}
