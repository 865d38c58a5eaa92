/* An agent's metrics: those that every agent has, then a learner's or an actor's, then its algorithm's. */
#include "agent/agent.h"
#include "base/system/float_mode.h"

/* clang-format off */
enum { STEPS, UPDATES, EPISODES, EPISODE_RETURN, EPISODE_LENGTH, DROPPED_STEPS, SHARED_COUNT };
static const char *const shared_names[SHARED_COUNT] = {
    "steps", "updates", "episodes", "episode_return", "episode_length", "dropped_steps"};

enum { BUFFERED_STEPS, DUE_UPDATES, DROPPED_UPDATES, DISCARDED_UPDATES, LEARNING_RATE, GRADIENT_NORM, WEIGHT_NORM,
       POLICY_LAG, WORST_POLICY_LAG, OVERRIDDEN_STEPS, DEMONSTRATED_STEPS, CLONING_WEIGHT, LEARNER_COUNT };
static const char *const learner_names[LEARNER_COUNT] = {
    "buffered_steps", "due_updates", "dropped_updates", "discarded_updates", "learning_rate", "gradient_norm",
    "weight_norm", "policy_lag", "worst_policy_lag", "overridden_steps", "demonstrated_steps", "cloning_weight"};

enum { RATING, POOL_MEMBERS, SEATING_COUNT };
static const char *const seating_names[SEATING_COUNT] = {"rating", "pool_members"};
/* clang-format on */

const char *rlcore_agent_metric_name(const rlcore_agent *agent, int32_t index)
{
    if (!agent || index < 0) return NULL;
    if (index < SHARED_COUNT) return shared_names[index];
    index -= SHARED_COUNT;
    if (agent->actor) return index == 0 ? "queue_room" : NULL;
    if (index < LEARNER_COUNT) return learner_names[index];
    index -= LEARNER_COUNT;
    if (agent->seating && index < SEATING_COUNT) return seating_names[index];
    index -= agent->seating ? SEATING_COUNT : 0;
    if (agent->algorithm->epsilon && index-- == 0) return "epsilon";
    return index < RLC_MAX_LOGS ? agent->algorithm->logs[index] : NULL;
}

static double shared_metric(const rlcore_agent *agent, int32_t index)
{
    const rlc_learner *learner = agent->learner;
    const rlc_episode_statistics *played = rlc_agent_statistics(agent);
    switch (index) {
    case STEPS: return (double)played->steps;
    case UPDATES: return (double)(learner ? rlc_learner_updates(learner) : agent->actor->snapshot->updates);
    case EPISODES: return (double)played->episodes;
    case EPISODE_RETURN: return rlc_episode_statistics_mean(played).reward;
    case EPISODE_LENGTH: return rlc_episode_statistics_mean(played).length;
    default: return (double)(learner ? rlc_learner_dropped_steps(learner) : agent->actor->dropped_steps);
    }
}

static double gradient_norm(const rlc_learner *learner)
{
    const double *norms = learner->driver.gradient_norms;
    double squares = 0;
    for (int32_t i = 0; i < RLC_MAX_OPTIMIZERS; i++) squares += norms[i] * norms[i];
    return sqrt(squares);
}

static double weight_norm(const rlc_learner *learner)
{
    double squares = 0;
    for (int32_t i = 0; i < learner->model_count; i++) {
        const double norm = rlc_network_norm(learner->models[i].online);
        squares += norm * norm;
    }
    return sqrt(squares);
}

static double particular_metric(const rlcore_agent *agent, int32_t index)
{
    const rlc_learner *learner = agent->learner;
    if (agent->seating && index < SEATING_COUNT)
        return index == RATING ? agent->seating->pool.rating : agent->seating->pool.count;
    index -= agent->seating ? SEATING_COUNT : 0;
    return learner->algorithm->epsilon && index-- == 0 ? learner->algorithm->epsilon(learner)
                                                       : learner->driver.logs[index];
}

static double learner_metric(const rlcore_agent *agent, int32_t index)
{
    const rlc_learner *learner = agent->learner;
    const rlc_algorithm *algorithm = learner->algorithm;
    switch (index) {
    case BUFFERED_STEPS: return (double)algorithm->source->held_steps(learner);
    case DUE_UPDATES: return (double)(algorithm->source->due_updates(learner) + rlc_lessons_due(learner));
    case DROPPED_UPDATES: return (double)learner->dropped_updates;
    case DISCARDED_UPDATES: return (double)learner->discarded_updates;
    case LEARNING_RATE: return rlc_learner_rate(learner, 0) * rlc_learner_ramp(learner);
    case GRADIENT_NORM: return gradient_norm(learner);
    case WEIGHT_NORM: return weight_norm(learner);
    case POLICY_LAG: return learner->lag.steps ? (double)learner->lag.sum / (double)learner->lag.steps : 0;
    case WORST_POLICY_LAG: return (double)learner->lag.worst;
    case OVERRIDDEN_STEPS: return (double)learner->overridden_steps;
    case DEMONSTRATED_STEPS: return (double)(learner->cloning.store.replay.added - learner->cloning.store.first_taught);
    case CLONING_WEIGHT: return rlc_cloning_weight(&learner->cloning);
    default: return particular_metric(agent, index - LEARNER_COUNT);
    }
}

static const char *name_at(const void *agent, int32_t index)
{
    return rlcore_agent_metric_name(agent, index);
}

rlcore_status rlcore_agent_metric(const rlcore_agent *agent, const char *name, double *value)
{
    RLC_REQUIRE(agent);
    RLC_REQUIRE(value);
    int32_t index;
    RLC_TRY(rlc_find_name("metric", name, name_at, agent, &index));
    if (agent->learner && index == SHARED_COUNT + WEIGHT_NORM) RLC_TRY(rlc_learner_fetch(agent->learner));
    const rlc_float_mode host_mode = rlc_float_enter();
    if (index < SHARED_COUNT)
        *value = shared_metric(agent, index);
    else
        *value = agent->learner ? learner_metric(agent, index - SHARED_COUNT) : rlc_channel_room(agent->actor->channel);
    rlc_float_leave(host_mode);
    return RLCORE_OK;
}
