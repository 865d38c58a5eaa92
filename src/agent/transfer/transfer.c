/* rlcore_agent_transfer(): a fresh agent goes on from one that has other spaces, slots or another algorithm. */
#include "agent/transfer/new_options.h"
#include "agent/transfer/weights.h"
#include "base/system/float_mode.h"
#include "learner/driver.h"
#include "learner/schedules.h"
#include "policy/encoder.h"

#include <string.h>

/* In which an agent copies a source whose weights do not fit. */
enum { LESSONS = 6000 };

/* Fewer observations would show too little of its play, unless they are all that it has learned from. */
enum { LEAST_EXAMPLES = 256 };

static rlcore_status check_fresh(const rlcore_agent *agent, const rlcore_agent *source)
{
    RLC_TRY(rlc_agent_require_learner(agent, "take a transfer"));
    RLC_REQUIRE(source);
    RLC_TRY(rlc_agent_require_learner(source, "be the source of a transfer"));
    if (agent == source) return rlc_fail(RLCORE_ERROR_ARGUMENT, "the agent and the source are the same");
    const rlc_learner *learner = agent->learner;
    if (!learner->played.steps && !learner->cloning.store.replay.added && !learner->scaling.adopted &&
        rlc_intake_unseen_steps(&agent->intake) == 0)
        return RLCORE_OK;
    return rlc_fail(RLCORE_ERROR_ORDER,
                    "the agent has already played or been taught, but a transfer needs a fresh one");
}

/* Fails, with the difference, unless the policy's weights mean the same in both. */
static rlcore_status check_policy_fits(const rlcore_agent *agent, const rlcore_agent *source,
                                       const rlc_space_maps *maps)
{
    if (agent->selector.head != source->selector.head)
        return rlc_fail(RLCORE_ERROR_ARGUMENT, "%s does not act the way that %s does", source->algorithm->schema.kind,
                        agent->algorithm->schema.kind);
    if (!maps->same_bounds) return rlc_fail(RLCORE_ERROR_ARGUMENT, "a continuous value has other bounds in the source");
    return rlc_check_same_settings(source->config, "the source", agent->config, "the agent", RLC_SPACE_KEYS,
                                   RLC_NETWORK_KEYS - RLC_SPACE_KEYS);
}

static void carry_normaliser(rlcore_agent *agent, const rlc_learner *from, const rlc_space_maps *maps)
{
    rlc_encoder *encoder = &agent->learner->encoder;
    rlc_behaviour_settings *behaviour = agent->config->values;
    behaviour->normalise_observations = from->settings->behaviour.normalise_observations;
    if (!rlc_encoder_normalises(encoder)) return;
    for (int32_t i = 0; i < encoder->float_count; i++) {
        const int32_t there = rlc_map_normalised(maps, i);
        encoder->normal[i] = there < 0 ? 0 : from->encoder.normal[there];
        encoder->normal[encoder->float_count + i] =
            there < 0 ? 0 : from->encoder.normal[from->encoder.float_count + there];
    }
    for (int32_t list = 0; list < encoder->spaces.lists.count; list++) {
        float *ours = encoder->normal + rlc_entries_normal_at(encoder, list);
        const int32_t there = maps->lists[list];
        for (int32_t i = 0; i < 2 * encoder->spaces.lists.at[list].floats; i++)
            ours[i] = there < 0 ? 0 : from->encoder.normal[rlc_entries_normal_at(&from->encoder, there) + i];
    }
}

static void carry_schedules(rlc_learner *to, const rlc_learner *from)
{
    to->played = from->played;
    to->updates = from->updates;
    memcpy(to->waypoints, from->waypoints, sizeof to->waypoints);
    if (to->algorithm->source->succeed) to->algorithm->source->succeed(to, from);
    const rlc_curves before = rlc_schedules_curves(from);
    rlc_schedules_continue(to, &before);
}

static void carry(rlcore_agent *agent, const rlc_teaching *teaching, bool policy_fits)
{
    rlc_learner *to = agent->learner;
    const rlc_learner *from = teaching->source->learner;
    const rlc_space_maps *maps = teaching->maps;
    const bool succeeds = policy_fits && to->algorithm == from->algorithm;
    carry_normaliser(agent, from, maps);
    if (policy_fits) rlc_carry_policy(to, from, maps);
    const bool has_critics = rlc_carry_critics(to, from, maps);
    if (succeeds) carry_schedules(to, from);
    const bool same_rewards = rlc_scaling_take_over(&to->scaling, &from->scaling, policy_fits, succeeds);
    to->watch.came_trained = true;
    if (agent->seating && teaching->source->seating)
        rlc_past_selves_take_rating(&agent->seating->pool, teaching->source->seating->pool.rating);
    if (!succeeds && to->algorithm->adopt) to->algorithm->adopt(to);

    const bool ready = succeeds && has_critics && same_rewards;
    /* Q-values that were only cloned have to move, and the pull holds their order meanwhile. */
    const int32_t settling = to->head == RLC_HEAD_Q && !policy_fits ? 0 : to->algorithm->settling_updates;
    rlc_learner_start_ramp(to, ready ? settling / 4 : settling);
}

static rlcore_status check_examples(const rlc_learner *source, const rlc_encoder *pupil)
{
    const int32_t count = rlc_count_examples(source, pupil),
                  least = source->algorithm->source->clones ? 1 : LEAST_EXAMPLES;
    if (count >= least) return RLCORE_OK;
    return rlc_fail(
        RLCORE_ERROR_ARGUMENT,
        "%s, so the weights do not fit. Copying the source's play instead takes %d of its observations, but it "
        "holds %d; with frame_stack or an LSTM, only demonstrated ones count",
        rlcore_last_error(), least, count);
}

static rlcore_status copy_play(rlcore_agent *agent, const rlc_teaching *teaching)
{
    rlc_teach_by_example(teaching);
    agent->learner->cloning.due = LESSONS;
    agent->learner->cloning.pull = 1;
    return rlc_driver_run(agent->learner, &agent->intake.feed, LESSONS, RLCORE_NO_LIMIT, &(int32_t){0});
}

/* The pull is towards all that the store holds. So beside examples, a teacher whom the source has outgrown stays
 * behind. */
static void carry_demonstrations(const rlc_teaching *teaching)
{
    const rlc_learner *from = teaching->source->learner;
    rlc_cloning *cloning = &teaching->pupil->cloning;
    const double pull = from->algorithm->source->clones ? 1 : from->cloning.pull;
    if (!teaching->policy || pull > 0.5) rlc_pass_on_demonstrations(teaching);
    const bool same = teaching->pupil->algorithm == from->algorithm && !teaching->policy;
    cloning->due = same && cloning->store.replay.size ? from->cloning.due : 0;
    if (!teaching->policy) cloning->pull = cloning->store.replay.size ? pull : 0;
}

static rlcore_status transfer(rlcore_agent *agent, const rlcore_agent *source, const rlc_space_maps *maps,
                              rlc_teaching *teaching)
{
    rlc_learner *learner = agent->learner;
    const bool policy_fits = !check_policy_fits(agent, source, maps);
    if (!policy_fits) RLC_TRY(check_examples(source->learner, &learner->encoder));
    RLC_TRY(rlc_learner_fetch(learner));
    RLC_TRY(rlc_learner_fetch(source->learner));
    RLC_TRY(rlc_teaching_init(teaching, learner, source, maps, !policy_fits));
    carry(agent, teaching, policy_fits);
    const rlcore_status status = policy_fits ? RLCORE_OK : copy_play(agent, teaching);
    rlc_start_new_options(agent, teaching);
    carry_demonstrations(teaching);
    rlc_pace_start(&agent->pace, learner);
    rlc_intake_publish(&agent->intake);
    return status;
}

rlcore_status rlcore_agent_transfer(rlcore_agent *agent, const rlcore_agent *source, const int32_t *observation_map,
                                    const int32_t *action_map)
{
    RLC_TRY(check_fresh(agent, source));
    rlc_space_maps maps;
    rlc_teaching teaching = {0};
    const rlc_float_mode host_mode = rlc_float_enter();
    rlcore_status status = rlc_space_maps_init(&maps, agent->context, &agent->learner->encoder,
                                               &source->learner->encoder, observation_map, action_map);
    if (!status) status = transfer(agent, source, &maps, &teaching);
    rlc_float_leave(host_mode);
    rlc_teaching_free(&teaching);
    rlc_space_maps_free(&maps, agent->context);
    return status;
}
