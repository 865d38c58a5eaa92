/* An agent hands out its policy, or takes over a trained one and goes on from there without undoing it. */
#include "agent/agent.h"
#include "base/system/float_mode.h"
#include "learner/driver.h"
#include "policy/description.h"
#include "policy/policy.h"

rlcore_status rlcore_policy_create(rlcore_context *context, const rlcore_agent *agent, rlcore_policy **out)
{
    RLC_CLEAR_OUT(out);
    RLC_REQUIRE(agent);
    rlc_selector source = agent->selector;
    if (agent->learner) source.network = rlc_exported_network(agent->learner);
    RLC_TRY(
        rlc_policy_create_like(context, agent->config, &source, rlc_agent_units(agent), agent->space_description, out));
    if (agent->seating) (*out)->settings->rating = agent->seating->pool.rating;
    return RLCORE_OK;
}

static rlcore_status check_same_behaviour(const rlcore_agent *agent, const rlcore_policy *policy)
{
    if (agent->selector.head != policy->selector.head)
        return rlc_fail(RLCORE_ERROR_ARGUMENT, "a %s policy does not act the way that a %s agent does",
                        policy->settings->algorithm, agent->algorithm->schema.kind);
    RLC_TRY(rlc_check_same_settings(policy->config, "the policy", agent->config, "the agent", 0, RLC_NETWORK_KEYS));
    return rlc_description_check_same(policy->space_description, "the policy", agent->space_description, "the agent");
}

static void adopt(rlcore_agent *agent, const rlcore_policy *policy)
{
    rlc_learner *learner = agent->learner;
    rlc_behaviour_settings *behaviour = agent->config->values;
    rlc_driver_abandon_update(learner);
    if (learner->experience) learner->algorithm->source->change_policy(learner, &agent->intake.feed);
    behaviour->normalise_observations = policy->settings->behaviour.normalise_observations;
    rlc_selector_copy_weights(&agent->selector, &policy->selector);
    rlc_learner_adopt(learner, policy->units);
    if (agent->seating) rlc_past_selves_take_rating(&agent->seating->pool, policy->settings->rating);
    rlc_intake_publish(&agent->intake);
}

rlcore_status rlcore_agent_adopt_policy(rlcore_agent *agent, const rlcore_policy *policy)
{
    RLC_TRY(rlc_agent_require_learner(agent, "adopt a policy"));
    RLC_REQUIRE(policy);
    RLC_TRY(check_same_behaviour(agent, policy));
    RLC_TRY(rlc_learner_fetch(agent->learner));
    if (!agent->space_description)
        RLC_TRY(rlc_description_set(agent->context, &agent->space_description, policy->space_description));
    const rlc_float_mode host_mode = rlc_float_enter();
    adopt(agent, policy);
    rlc_float_leave(host_mode);
    return RLCORE_OK;
}
