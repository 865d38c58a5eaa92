/* What the programs of this folder share. */
#ifndef TESTS_GUEST_GUEST_H
#define TESTS_GUEST_GUEST_H

#include <rlcore/rlcore.h>

#include <stdio.h>
#include <stdlib.h>

static inline void check(rlcore_status status)
{
    if (!status) return;
    (void)fprintf(stderr, "%s\n", rlcore_last_error());
    exit(1);
}

static inline uint32_t next_number(uint64_t *state)
{
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)(*state >> 40);
}

/* From -1 to 1, by exact operations alone. The bytes of such floats serve as pixels too. */
static inline void fill(uint64_t *state, int32_t count, float *values)
{
    for (int32_t i = 0; i < count; i++) values[i] = ((float)next_number(state) - 0x1p23F) * 0x1p-23F;
}

/* Gives each of the `entities` a count. They end at `end`. */
static inline void fill_counts(uint64_t *state, const char *entities, float *end)
{
    for (int pass = 0; pass < 2; pass++)
        for (char *at = (char *)entities; *at; at += *at == ',') {
            const long room = strtol(at, &at, 10), floats = 1 + room * strtol(at + 1, &at, 10);
            if (pass) *end = (float)(next_number(state) % (room + 1));
            end += pass ? floats : -floats;
        }
}

/* Rows for this policy. A mask allows all but one in three of the options. */
static inline void fill_rows(uint64_t *state, const rlcore_policy *policy, int32_t count, float *rows)
{
    int32_t row_bytes, action_floats, options;
    double masked;
    char entities[RLCORE_TEXT_CAPACITY];
    check(rlcore_config_get(rlcore_policy_config(policy), "entities", entities, sizeof entities));
    check(rlcore_policy_row_sizes(policy, &row_bytes, &action_floats));
    check(rlcore_policy_score_size(policy, &options));
    check(rlcore_config_get_number(rlcore_policy_config(policy), "action_mask", &masked));
    for (int32_t row = 0, floats = row_bytes / 4; row < count; row++, rows += floats) {
        fill(state, floats, rows);
        fill_counts(state, entities, rows + floats - (masked != 0 ? options : 0));
        for (int32_t i = 0; masked != 0 && i < options; i++) rows[floats - options + i] = (float)((row + i) % 3 != 0);
    }
}

#endif
