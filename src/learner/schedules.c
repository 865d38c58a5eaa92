#include "learner/schedules.h"

/* An agent has to go on following its game. */
#define LEAST_RATE_SHARE 0.1

static rlc_curve rate_curve(const rlc_learner *learner)
{
    const rlc_agent_settings *settings = learner->settings;
    if (settings->learning_rate_end == 1 && settings->learning_rate_half_life > 0)
        return (rlc_curve){.shape = RLC_CURVE_HYPERBOLIC,
                           .start = 1,
                           .end = LEAST_RATE_SHARE,
                           .elapsed = learner->updates,
                           .duration = settings->learning_rate_half_life};
    const bool linear = settings->learning_rate_schedule == RLC_SCHEDULE_LINEAR;
    return (rlc_curve){.shape = linear ? RLC_CURVE_LINEAR : RLC_CURVE_GEOMETRIC,
                       .start = 1,
                       .end = settings->learning_rate_end,
                       .elapsed = learner->played.steps,
                       .duration = settings->total_steps};
}

static rlc_curve curve_of(const rlc_learner *learner, rlc_scheduled which)
{
    if (which == RLC_RATE_SHARE) return rate_curve(learner);
    return learner->algorithm->curves[which] ? learner->algorithm->curves[which](learner) : (rlc_curve){0};
}

rlc_curves rlc_schedules_curves(const rlc_learner *learner)
{
    rlc_curves curves;
    for (rlc_scheduled i = 0; i < RLC_SCHEDULED_COUNT; i++) curves.at[i] = curve_of(learner, i);
    return curves;
}

double rlc_scheduled_value(const rlc_learner *learner, rlc_scheduled which, double scale)
{
    return rlc_curve_value(curve_of(learner, which), learner->waypoints[which], scale);
}

double rlc_learner_rate(const rlc_learner *learner, int32_t optimizer)
{
    const rlc_agent_settings *settings = learner->settings;
    const bool own_rate = optimizer == RLC_CRITIC_OPTIMIZER && settings->critic_learning_rate > 0;
    return rlc_scheduled_value(learner, RLC_RATE_SHARE,
                               own_rate ? settings->critic_learning_rate : settings->optimizer.learning_rate);
}

void rlc_learner_start_ramp(rlc_learner *learner, int32_t updates)
{
    learner->ramp_left = learner->ramp_length = updates;
}

double rlc_learner_ramp(const rlc_learner *learner)
{
    const double risen = learner->ramp_left ? 1 - (double)learner->ramp_left / learner->ramp_length : 1;
    return risen * risen * risen;
}

void rlc_schedules_continue(rlc_learner *learner, const rlc_curves *before)
{
    for (rlc_scheduled i = 0; i < RLC_SCHEDULED_COUNT; i++)
        learner->waypoints[i] = rlc_curve_continue(before->at[i], learner->waypoints[i], curve_of(learner, i));
}

/* Only a schedule that has been changed has arrays. */
void rlc_schedules_visit(rlc_learner *learner, rlc_visitor *visitor)
{
    static const char *const groups[RLC_SCHEDULED_COUNT] = {"waypoint.learning_rate", "waypoint.epsilon",
                                                            "waypoint.priority_beta"};
    for (rlc_scheduled i = 0; i < RLC_SCHEDULED_COUNT; i++) {
        rlc_waypoint *waypoint = &learner->waypoints[i];
        const size_t entered = rlc_visit_enter(visitor, groups[i]);
        if (visitor->holds ? rlc_visit_holds(visitor, "elapsed") : waypoint->elapsed > 0) {
            rlc_visit_counters(visitor, "elapsed", &waypoint->elapsed, 1);
            rlc_visit_finite(visitor, "value", &waypoint->value, 1);
            if (rlc_visit_loaded(visitor) && (waypoint->value < 0 || waypoint->value > 1))
                rlc_visit_refuse(visitor, "value");
        }
        rlc_visit_leave(visitor, entered);
    }
}
