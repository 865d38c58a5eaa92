#include "train/runner.h"

#include "agent/agent.h"
#include "envs/env.h"

#include <string.h>

rlcore_status rlc_runner_init(rlc_runner *runner, const rlcore_env *model, uint64_t seed)
{
    rlcore_context *context = runner->context;
    const int64_t slots = runner->slots;
    int32_t action_size;
    runner->players = rlc_env_players(model);
    runner->copies = runner->slots / runner->players;
    RLC_TRY(rlcore_env_create_like(context, model, runner->copies, seed, &runner->env));
    if (runner->players > 1) RLC_TRY(rlc_movers_init(&runner->movers, context, model, runner->slots));
    RLC_TRY(rlcore_env_row_sizes(runner->env, &runner->row_bytes, &action_size));
    RLC_NEW(context, runner->observations, slots * runner->row_bytes);
    RLC_NEW(context, runner->final_observations, slots * runner->row_bytes);
    RLC_NEW(context, runner->ends, runner->copies);
    RLC_NEW(context, runner->actions, slots * action_size);
    RLC_NEW(context, runner->rewards, slots);
    RLC_NEW(context, runner->returns, runner->copies);
    RLC_NEW(context, runner->finished, slots + RLC_RUNNER_BACKLOG);
    return RLCORE_OK;
}

void rlc_runner_release(rlc_runner *runner)
{
    rlcore_env_destroy(runner->env);
    rlc_movers_release(&runner->movers, runner->context);
    rlc_free(runner->context, runner->observations);
    rlc_free(runner->context, runner->final_observations);
    rlc_free(runner->context, runner->ends);
    rlc_free(runner->context, runner->actions);
    rlc_free(runner->context, runner->rewards);
    rlc_free(runner->context, runner->returns);
    rlc_free(runner->context, runner->finished);
}

rlcore_status rlc_runner_start(rlc_runner *runner)
{
    if (runner->playing) return RLCORE_OK;
    RLC_TRY(rlcore_agent_reset(runner->agent, runner->slots, NULL));
    RLC_TRY(rlcore_env_reset_matches(runner->env, runner->players, runner->observations));
    memset(runner->returns, 0, (size_t)runner->copies * sizeof *runner->returns);
    runner->playing = true;
    return RLCORE_OK;
}

static rlcore_status act(rlc_runner *runner)
{
    runner->steps = runner->slots;
    if (runner->players == 1)
        return rlcore_agent_act(runner->agent, runner->slots, NULL, runner->observations, runner->actions);
    rlc_movers *movers = &runner->movers;
    movers->count = 0;
    for (int32_t match = 0, slot = 0; match < runner->copies; match++)
        for (int32_t seat = 0; seat < runner->players; seat++, slot++)
            if (rlc_env_moves(runner->env, match, seat)) rlc_movers_add(movers, slot, slot, runner->observations);
    /* The moves of past selves do not count. */
    const int64_t before = rlc_agent_statistics(runner->agent)->steps;
    RLC_TRY(rlcore_agent_act(runner->agent, movers->count, movers->slots, movers->observations, movers->actions));
    runner->steps = (int32_t)(rlc_agent_statistics(runner->agent)->steps - before);
    rlc_movers_scatter(movers, runner->actions);
    return RLCORE_OK;
}

rlcore_status rlc_runner_step(rlc_runner *runner, rlc_float_mode host_mode)
{
    runner->playing = false; /* if the step fails half way, the agent and the environment are out of step */
    RLC_TRY(act(runner));
    rlc_float_leave(host_mode);
    const rlcore_status stepped = rlcore_env_step(runner->env, runner->actions, runner->rewards,
                                                  runner->final_observations, runner->ends, runner->observations);
    (void)rlc_float_enter();
    RLC_TRY(stepped);
    RLC_TRY((runner->players > 1 ? rlcore_agent_observe_matches : rlcore_agent_observe)(
        runner->agent, runner->copies, NULL, runner->rewards, runner->final_observations, runner->ends));
    runner->playing = true;

    for (int32_t copy = 0; copy < runner->copies; copy++) {
        runner->returns[copy] += runner->rewards[(int64_t)copy * runner->players];
        if (!runner->ends[copy]) continue;
        runner->finished[runner->finished_count++] = runner->returns[copy];
        runner->returns[copy] = 0;
    }
    return RLCORE_OK;
}

void rlc_runner_visit(rlc_runner *runner, rlc_visitor *visitor)
{
    rlc_visit_flag(visitor, "playing", &runner->playing);
    rlc_env_clear_past_counts(runner->env, runner->observations);
    rlc_visit_rows(visitor, "observations", RLC_U8, runner->observations, runner->slots, runner->row_bytes);
    rlc_visit_finite(visitor, "returns", runner->returns, runner->copies);
    const size_t entered = rlc_visit_enter(visitor, "env");
    rlc_env_visit(runner->env, visitor);
    rlc_visit_leave(visitor, entered);

    int32_t state_size = 0;
    (void)rlcore_env_get(runner->env, RLCORE_ENV_STATE_SIZE, &state_size);
    if (visitor->loading && !state_size) runner->playing = false;
}
