#include "tournament.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum { PLAYERS = 2, MATCHES = 1000, MOST_ROW_FLOATS = 64 };

void must(rlcore_status status)
{
    if (!status) return;
    (void)fprintf(stderr, "%s\n", rlcore_last_error());
    exit(1);
}

static rlcore_policy *seeded_copy(const rlcore_policy *policy, uint64_t seed)
{
    rlcore_policy *copy;
    char text[24];
    (void)snprintf(text, sizeof text, "%" PRIu64, seed);
    must(rlcore_policy_copy(NULL, policy, &copy));
    must(rlcore_policy_set(copy, "seed", text));
    return copy;
}

double share_won(const rlcore_env *game, const rlcore_policy *ours, const rlcore_policy *theirs, uint64_t seed)
{
    rlcore_policy *const sides[PLAYERS] = {seeded_copy(ours, 2 * seed), seeded_copy(theirs, 2 * seed + 1)};
    rlcore_env *env;
    int32_t row_bytes, action_floats;
    float rows[PLAYERS * MOST_ROW_FLOATS], actions[PLAYERS], rewards[PLAYERS];
    must(rlcore_env_create_like(NULL, game, 1, seed, &env));
    must(rlcore_env_row_sizes(env, &row_bytes, &action_floats));
    if (row_bytes > (int32_t)sizeof rows / PLAYERS || action_floats != 1) abort();
    must(rlcore_env_reset_matches(env, PLAYERS, rows));
    double points = 0;
    for (int32_t match = 0; match < MATCHES; match++) {
        const int32_t our_seat = match % PLAYERS;
        for (int32_t side = 0; side < PLAYERS; side++) must(rlcore_policy_reset(sides[side], 1, NULL));
        for (uint8_t end = 0; !end;) {
            for (int32_t seat = 0; seat < PLAYERS; seat++)
                must(rlcore_policy_act(sides[seat != our_seat], 1, NULL, (char *)rows + (int64_t)seat * row_bytes,
                                       &actions[seat]));
            must(rlcore_env_step(env, actions, rewards, NULL, &end, rows));
        }
        points += rewards[our_seat] > 0 ? 1 : rewards[our_seat] < 0 ? 0 : 0.5;
    }
    rlcore_env_destroy(env);
    for (int32_t side = 0; side < PLAYERS; side++) rlcore_policy_destroy(sides[side]);
    return points / MATCHES;
}
