#include "agent/actors/message_weights.h"

#include "base/system/float_mode.h"

#include <inttypes.h>

typedef struct weights_head {
    int64_t updates, steps; /* the learner's */
    int64_t first_sequence; /* for a new actor: past every message that the learner has accepted */
    float epsilon, noise, theta;
    uint8_t drifting, normalises;
    uint16_t hold;
    rlc_value_units units;
} weights_head;

_Static_assert(sizeof(weights_head) == 48, "the layout is a promise");

/* Moves each array between a message and memory, or with neither pointer only adds up their bytes. */
typedef struct mover {
    rlc_visitor visitor;
    char *to;
    const char *from;
    int64_t bytes;
} mover;

/* Large layers lie in memory with their outputs side by side. In that order they are copied, not transposed. */
static rlc_array with_first_axis_last(const rlc_array *array)
{
    rlc_array turned = *array;
    for (int32_t axis = 0; axis < array->rank; axis++) {
        turned.shape[axis] = array->shape[(axis + 1) % array->rank];
        turned.strides[axis] = array->strides[(axis + 1) % array->rank];
    }
    return turned;
}

static rlcore_status move(rlc_visitor *visitor, const char *name, const rlc_array *array)
{
    (void)name;
    mover *self = (mover *)visitor;
    const rlc_array turned = with_first_axis_last(array);
    const int64_t count = rlc_array_count(array);
    if (self->to) rlc_array_read(&turned, 0, count, self->to + self->bytes);
    if (self->from) rlc_array_write(&turned, 0, count, self->from + self->bytes);
    self->bytes += count * rlc_dtype_size(array->type);
    return RLCORE_OK;
}

static int64_t move_all(const rlcore_agent *agent, float *weights, float *normal, mover how)
{
    how.visitor.visit = move;
    rlc_network_visit(agent->selector.network, weights, &how.visitor);
    rlc_visit(&how.visitor, "normaliser", RLC_F32, normal, rlc_encoder_normal_size(agent->selector.encoder));
    return how.bytes;
}

static int64_t move_own(const rlcore_agent *agent, mover how)
{
    return move_all(agent, rlc_network_parameters(agent->selector.network)->values, agent->selector.encoder->normal,
                    how);
}

int64_t rlc_weights_message_size(const rlcore_agent *agent)
{
    return (int64_t)(sizeof(rlc_envelope) + sizeof(weights_head)) + move_own(agent, (mover){0});
}

static weights_head head_of(const rlc_intake *intake)
{
    const rlc_learner *learner = intake->learner;
    const rlc_float_mode host_mode = rlc_float_enter();
    const rlc_exploration exploration = rlc_learner_exploration(learner);
    rlc_float_leave(host_mode);
    return (weights_head){
        .updates = rlc_learner_updates(learner),
        .steps = learner->played.steps,
        .first_sequence = intake->sequence,
        .epsilon = exploration.epsilon,
        .noise = exploration.noise,
        .theta = exploration.theta,
        .drifting = exploration.drifting,
        .normalises = learner->settings->behaviour.normalise_observations,
        .hold = (uint16_t)exploration.hold,
        .units = learner->scaling.units,
    };
}

rlcore_status rlcore_agent_pack_weights(const rlcore_agent *learner, void *bytes, int64_t capacity, int64_t *size)
{
    RLC_TRY(rlc_message_expect_learner(learner));
    RLC_TRY(rlc_message_reserve(bytes, capacity, rlc_weights_message_size(learner), size));
    RLC_TRY(rlc_network_fetch(learner->selector.network));
    const weights_head head = head_of(&learner->intake);
    char *end = (char *)bytes + sizeof(rlc_envelope);
    rlc_message_write(&end, &head, sizeof head);
    move_own(learner, (mover){.to = end});
    rlc_message_seal(learner, RLC_MESSAGE_WEIGHTS, bytes, *size);
    return RLCORE_OK;
}

static rlcore_status check_head(const rlc_actor *actor, const weights_head *head)
{
    RLC_TRY(rlc_check_integer("updates", head->updates, 0, (int64_t)RLC_MAX_COUNT));
    RLC_TRY(rlc_check_integer("steps", head->steps, 0, (int64_t)RLC_MAX_COUNT));
    RLC_TRY(rlc_check_integer("first_sequence", head->first_sequence, 0, (int64_t)RLC_MAX_COUNT));
    RLC_TRY(rlc_check_number("epsilon", head->epsilon, 0, 1));
    RLC_TRY(rlc_check_number("noise", head->noise, 0, 100));
    RLC_TRY(rlc_check_number("noise_theta", head->theta, 0, 1));
    RLC_TRY(rlc_check_integer("drifting", head->drifting, 0, 1));
    RLC_TRY(rlc_check_integer("normalises", head->normalises, 0, 1));
    RLC_TRY(rlc_check_integer("epsilon_hold", head->hold, 0, actor->encoder.spaces.options ? RLC_LONGEST_HOLD : 0));
    if (!rlc_units_are_valid(head->units)) return rlc_fail(RLCORE_ERROR_ARGUMENT, "the units of values are impossible");
    if (!actor->snapshot || (head->updates >= actor->snapshot->updates && head->steps >= actor->learner_steps))
        return RLCORE_OK;
    return rlc_fail(RLCORE_ERROR_ORDER,
                    "the weights are from update %" PRId64 " and step %" PRId64
                    ", but the actor has newer ones; if the learner went back to a checkpoint, make the actor again",
                    head->updates, head->steps);
}

static rlcore_status unpack(rlcore_agent *agent, rlc_reader body)
{
    rlc_actor *actor = agent->actor;
    rlc_channel *channel = actor->channel;
    weights_head head;
    RLC_TRY(rlc_message_read(&body, &head, sizeof head));
    RLC_TRY(check_head(actor, &head));
    rlc_snapshot *spare = &channel->snapshots[channel->learner_snapshot];
    float *normal = spare->weights + rlc_network_parameters(actor->network)->span;
    const int64_t bytes = move_own(agent, (mover){0});
    RLC_TRY(rlc_check_integer("the size of the weights", body.left, bytes, bytes));
    const int64_t bad = rlc_find_non_finite(body.at, bytes / 4);
    if (bad >= 0) return rlc_fail(RLCORE_ERROR_ARGUMENT, "weight %" PRId64 " is not finite", bad);

    move_all(agent, spare->weights, normal, (mover){.from = body.at});
    spare->exploration =
        (rlc_exploration){true, head.drifting, head.epsilon, head.noise, head.theta, .hold = head.hold};
    spare->updates = head.updates;
    spare->units = head.units;
    spare->normalises = head.normalises;
    if (!actor->snapshot) channel->stream.sequence = head.first_sequence;
    actor->learner_steps = head.steps;
    rlc_channel_offer(channel);
    rlc_actor_refresh(actor);
    return RLCORE_OK;
}

rlcore_status rlcore_agent_unpack_weights(rlcore_agent *actor, const void *bytes, int64_t size)
{
    RLC_TRY(rlc_message_expect_actor(actor));
    rlc_reader body;
    RLC_TRY(rlc_message_open(actor, RLC_MESSAGE_WEIGHTS, bytes, size, &(rlc_envelope){0}, &body));
    const rlc_float_mode host_mode = rlc_float_enter();
    const rlcore_status status = rlc_message_blame(unpack(actor, body));
    rlc_float_leave(host_mode);
    return status;
}
