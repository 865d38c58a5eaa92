#include "solved.h"

#include <inttypes.h>
#include <stddef.h>
#include <stdio.h>

static void clear_table(solved_host *host, int32_t match)
{
    host->tables[match] = (solved_table){0};
    if (host->rules->deal) host->rules->deal(&host->tables[match], &host->luck);
}

rlcore_status solved_start(solved_host *host, const solved_game *rules, const char *algorithm, int32_t matches,
                           uint64_t seed, const char *settings)
{
    *host = (solved_host){rules, .matches = matches, .luck = {seed}};
    for (int32_t match = 0; match < matches; match++) clear_table(host, match);
    char pairs[RLCORE_TEXT_CAPACITY];
    (void)snprintf(pairs, sizeof pairs, "%s players=2 slots=%d seed=%" PRIu64 " %s", rules->spaces, 2 * matches, seed,
                   settings);
    rlcore_config *config = NULL;
    rlcore_status status = rlcore_config_create(NULL, algorithm, &config);
    if (!status) status = rlcore_config_set_many(config, pairs);
    if (!status) status = rlcore_agent_create(NULL, config, &host->agent);
    rlcore_config_destroy(config);
    return status;
}

static rlcore_status play_turn(solved_host *host)
{
    enum { MOST = 2 * SOLVED_MOST_MATCHES };
    const solved_game *rules = host->rules;
    const int32_t movers = rules->at_once ? 2 : 1, count = movers * host->matches;
    int32_t slots[MOST] = {0};
    float rows[MOST * SOLVED_MOST_FLOATS] = {0}, actions[MOST], rewards[SOLVED_MOST_MATCHES][2];
    uint8_t ends[SOLVED_MOST_MATCHES];
    for (int32_t i = 0; i < count; i++) {
        const int32_t match = i / movers, seat = (host->tables[match].moves + i % movers) % 2;
        slots[i] = 2 * match + seat;
        rules->see(&host->tables[match], seat, rows + (ptrdiff_t)i * rules->row_floats);
    }
    rlcore_status status = rlcore_agent_act(host->agent, count, slots, rows, actions);
    if (status) return status;
    for (int32_t i = 0; i < count; i++) {
        const int32_t match = i / movers;
        float winnings;
        const bool over = rules->move(&host->tables[match], (int32_t)actions[i], &winnings);
        rewards[match][0] = over ? winnings : 0;
        rewards[match][1] = -rewards[match][0];
        ends[match] = over ? RLCORE_END_TERMINATED : RLCORE_END_NONE;
        if (over) clear_table(host, match);
    }
    status = rlcore_agent_observe_matches(host->agent, host->matches, NULL, rewards[0], NULL, ends);
    return status ? status : rlcore_agent_learn(host->agent, RLCORE_NO_LIMIT, RLCORE_NO_LIMIT, NULL);
}

rlcore_status solved_train(solved_host *host, int64_t moves)
{
    rlcore_status status = RLCORE_OK;
    for (; moves > 0 && !status; moves -= host->rules->at_once ? 2 * host->matches : host->matches)
        status = play_turn(host);
    return status;
}

rlcore_status solved_measure(const solved_host *host, double *weakness)
{
    rlcore_policy *policy = NULL;
    const rlcore_status status = rlcore_policy_create(NULL, host->agent, &policy);
    if (!status) *weakness = host->rules->weakness(host->rules, policy);
    rlcore_policy_destroy(policy);
    return status;
}
