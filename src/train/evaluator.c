#include "train/evaluator.h"

#include "base/maths.h"
#include "base/system/float_mode.h"
#include "envs/env.h"
#include "train/movers.h"
#include "train/settings.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

/* A lane is one copy of the environment, with the policy's slot of the same number. The rows of the lanes that still
 * play are kept side by side, so a lane with no episode left costs nothing. */
struct rlc_evaluator {
    rlcore_context *context;
    rlcore_env *env;
    rlcore_policy *policy;
    int32_t lanes, players, row_bytes;
    int32_t *lane_of, *episode_of; /* by row */
    uint8_t *observations, *ends;
    float *actions, *rewards;

    /* With several players, a lane's row has a part for each seat. */
    rlc_movers movers;
    rlc_random opponents;
};

static rlcore_status init(rlc_evaluator *evaluator, const rlcore_env *model)
{
    rlcore_context *context = evaluator->context;
    const int64_t lanes = evaluator->lanes, seats = lanes * evaluator->players;
    int32_t action_size, time_limit;
    RLC_TRY(rlcore_env_create_like(context, model, evaluator->lanes, 0, &evaluator->env));
    RLC_TRY(rlcore_env_get(model, RLCORE_ENV_TIME_LIMIT, &time_limit));
    if (time_limit == RLCORE_NO_LIMIT) RLC_TRY(rlcore_env_set_time_limit(evaluator->env, RLC_EVAL_STEP_LIMIT));
    RLC_TRY(rlcore_env_row_sizes(model, &evaluator->row_bytes, &action_size));
    RLC_NEW(context, evaluator->lane_of, lanes);
    RLC_NEW(context, evaluator->episode_of, lanes);
    RLC_NEW(context, evaluator->observations, seats * evaluator->row_bytes);
    RLC_NEW(context, evaluator->ends, lanes);
    RLC_NEW(context, evaluator->actions, seats * action_size);
    RLC_NEW(context, evaluator->rewards, seats);
    return evaluator->players > 1 ? rlc_movers_init(&evaluator->movers, context, model, evaluator->lanes) : RLCORE_OK;
}

rlcore_status rlc_evaluator_create(rlcore_context *context, const rlcore_env *model, int32_t lanes, rlc_evaluator **out)
{
    rlc_evaluator *evaluator;
    RLC_NEW(context, evaluator, 1);
    *evaluator = (rlc_evaluator){.context = context, .lanes = lanes, .players = rlc_env_players(model)};
    const rlcore_status status = init(evaluator, model);
    if (status)
        rlc_evaluator_destroy(evaluator);
    else
        *out = evaluator;
    return status;
}

void rlc_evaluator_destroy(rlc_evaluator *evaluator)
{
    if (!evaluator) return;
    const rlcore_context *context = evaluator->context;
    rlcore_env_destroy(evaluator->env);
    rlcore_policy_destroy(evaluator->policy);
    rlc_movers_release(&evaluator->movers, context);
    rlc_free(context, evaluator->lane_of);
    rlc_free(context, evaluator->episode_of);
    rlc_free(context, evaluator->observations);
    rlc_free(context, evaluator->ends);
    rlc_free(context, evaluator->actions);
    rlc_free(context, evaluator->rewards);
    rlc_free(context, evaluator);
}

static rlcore_status set_count(rlcore_policy *policy, const char *key, uint64_t count)
{
    char text[24];
    (void)snprintf(text, sizeof text, "%" PRIu64, count);
    return rlcore_policy_set(policy, key, text);
}

rlcore_status rlc_evaluator_take(rlc_evaluator *evaluator, const rlcore_policy *policy)
{
    rlcore_policy_destroy(evaluator->policy);
    RLC_TRY(rlcore_policy_copy(evaluator->context, policy, &evaluator->policy));
    return set_count(evaluator->policy, "slots", (uint64_t)evaluator->lanes);
}

rlcore_status rlc_evaluator_reset(rlc_evaluator *evaluator, uint64_t seed, const void **observations)
{
    *observations = evaluator->observations;
    RLC_TRY(rlcore_env_seed(evaluator->env, seed));
    return rlcore_env_reset_matches(evaluator->env, evaluator->players, evaluator->observations);
}

static rlcore_status start_episode(rlc_evaluator *evaluator, int32_t row, int32_t episode, double *returns)
{
    evaluator->episode_of[row] = episode;
    returns[episode] = 0;
    return rlcore_policy_reset(evaluator->policy, 1, &evaluator->lane_of[row]);
}

static int32_t policy_seat(const rlc_evaluator *evaluator, int32_t row)
{
    return evaluator->episode_of[row] % evaluator->players;
}

static rlcore_status act_in_matches(rlc_evaluator *evaluator, int32_t rows)
{
    rlc_movers *movers = &evaluator->movers;
    const int32_t opponents = rlc_env_opponents(evaluator->env);
    movers->count = 0;
    for (int32_t row = 0, part = 0; row < rows; row++) {
        const int32_t lane = evaluator->lane_of[row];
        const int32_t opponent = evaluator->episode_of[row] / evaluator->players % opponents;
        for (int32_t seat = 0; seat < evaluator->players; seat++, part++) {
            if (!rlc_env_moves(evaluator->env, lane, seat)) continue;
            if (seat == policy_seat(evaluator, row))
                rlc_movers_add(movers, lane, part, evaluator->observations);
            else
                rlc_env_opponent_act(evaluator->env, opponent, lane, seat,
                                     evaluator->observations + (int64_t)part * evaluator->row_bytes,
                                     &evaluator->opponents, evaluator->actions + (int64_t)part * movers->action_size);
        }
    }
    RLC_TRY(rlcore_policy_act(evaluator->policy, movers->count, movers->slots, movers->observations, movers->actions));
    rlc_movers_scatter(movers, evaluator->actions);
    return RLCORE_OK;
}

static rlcore_status step_rows(rlc_evaluator *evaluator, int32_t rows, double *returns)
{
    const int32_t *lanes = evaluator->lane_of;
    RLC_TRY(evaluator->players > 1
                ? act_in_matches(evaluator, rows)
                : rlcore_policy_act(evaluator->policy, rows, lanes, evaluator->observations, evaluator->actions));
    RLC_TRY(rlcore_env_step_some(evaluator->env, rows, lanes, evaluator->actions, evaluator->rewards, NULL,
                                 evaluator->ends, evaluator->observations));
    const rlc_float_mode host_mode = rlc_float_enter();
    for (int32_t row = 0; row < rows; row++)
        returns[evaluator->episode_of[row]] +=
            evaluator->rewards[row * evaluator->players + policy_seat(evaluator, row)];
    rlc_float_leave(host_mode);
    return RLCORE_OK;
}

static void move_row(rlc_evaluator *evaluator, int32_t from, int32_t to)
{
    const int64_t bytes = (int64_t)evaluator->players * evaluator->row_bytes;
    evaluator->lane_of[to] = evaluator->lane_of[from];
    evaluator->episode_of[to] = evaluator->episode_of[from];
    memmove(evaluator->observations + to * bytes, evaluator->observations + from * bytes, (size_t)bytes);
}

/* Every episode that starts is played to its end, so short ones are not favoured. */
rlcore_status rlc_evaluator_play(rlc_evaluator *evaluator, const rlc_episodes *episodes)
{
    const void *first_observations;
    RLC_TRY(rlc_evaluator_reset(evaluator, episodes->seed, &first_observations));
    RLC_TRY(set_count(evaluator->policy, "seed", episodes->seed));
    evaluator->opponents = rlc_random_seeded(episodes->seed, RLC_STREAM_SEATING);
    int32_t rows = rlc_min(evaluator->lanes, episodes->count), started = 0;
    for (int32_t row = 0; row < rows; row++) {
        evaluator->lane_of[row] = row;
        RLC_TRY(start_episode(evaluator, row, started++, episodes->returns));
    }
    while (rows && !(episodes->cancelled && episodes->cancelled(episodes->user))) {
        RLC_TRY(step_rows(evaluator, rows, episodes->returns));
        for (int32_t row = rows - 1; row >= 0; row--) {
            if (!evaluator->ends[row]) continue;
            if (started < episodes->count)
                RLC_TRY(start_episode(evaluator, row, started++, episodes->returns));
            else
                move_row(evaluator, --rows, row);
        }
    }
    return RLCORE_OK;
}

rlcore_status rlcore_policy_evaluate(rlcore_context *context, const rlcore_policy *policy, const rlcore_env *env,
                                     int32_t episodes, uint64_t seed, double *returns)
{
    enum { LANES = 100 };
    RLC_REQUIRE(policy);
    RLC_REQUIRE(env);
    RLC_REQUIRE(returns);
    RLC_TRY(rlc_check_integer("episodes", episodes, 1, RLC_MAX_EPISODES));
    RLC_TRY(rlcore_env_check_spaces(env, rlcore_policy_config(policy)));
    rlc_evaluator *evaluator;
    RLC_TRY(rlc_evaluator_create(context, env, rlc_min(episodes, LANES), &evaluator));
    rlcore_status status = rlc_evaluator_take(evaluator, policy);
    if (!status)
        status = rlc_evaluator_play(evaluator, &(rlc_episodes){.seed = seed, .count = episodes, .returns = returns});
    rlc_evaluator_destroy(evaluator);
    return status;
}
