/* The message from a remote actor to its learner: the events in its queue. Each message names the checksum of the one
 * before it, so the learner continues an episode only from the very message that it came from. */
#include "agent/actors/message_weights.h"
#include "base/system/float_mode.h"
#include "policy/decision.h"

#include <float.h>
#include <inttypes.h>
#include <string.h>

typedef struct steps_head {
    int32_t actor, events;
    int64_t sequence;
    uint64_t previous;    /* the checksum of the actor's previous message, or 0 */
    int64_t steps_so_far; /* that the actor has played, dropped ones included */
} steps_head;

_Static_assert(sizeof(steps_head) == 32, "the layout is a promise");
_Static_assert(RLC_BEGIN == 0 && RLC_CONTINUE == 1 && RLC_TERMINATE == 2 && RLC_TRUNCATE == 3 && RLC_ABANDON == 4 &&
                   RLC_OVERRIDE == 5,
               "the numbers are a promise");

/* What a slot's latest event left. */
enum { AFTER_GAP, OPEN, CLOSED };

/* A run of a record's bytes that travels. */
typedef struct part {
    int64_t offset, bytes;
} part;

enum { KIND_SLOT_REWARD, UPDATES, EPISODE, DECISION, OBSERVATION, PARTS };

static part part_of(const rlc_channel *channel, int32_t kind, int32_t index)
{
    const int64_t decision_bytes = 4 * (int64_t)channel->decision_size;
    const bool acts = rlc_kind_acts(kind);
    switch (index) {
    case KIND_SLOT_REWARD: return (part){offsetof(rlc_record, kind), 12};
    case UPDATES: return (part){offsetof(rlc_record, updates), acts ? 8 : 0};
    case EPISODE: return (part){offsetof(rlc_record, episode), rlc_kind_ends(kind) ? 16 : 0};
    case DECISION: return (part){sizeof(rlc_record), acts || kind == RLC_OVERRIDE ? decision_bytes : 0};
    default:
        return (part){(int64_t)sizeof(rlc_record) + decision_bytes,
                      acts || kind == RLC_TRUNCATE ? channel->observation_bytes : 0};
    }
}

static int64_t event_bytes(const rlc_channel *channel, int32_t kind)
{
    int64_t bytes = 0;
    for (int32_t i = 0; i < PARTS; i++) bytes += part_of(channel, kind, i).bytes;
    return bytes;
}

/* A decision has two floats or more, so no event is larger than one that acts. */
static int64_t largest_message(const rlcore_agent *agent)
{
    const rlc_channel *channel = agent->actor ? agent->actor->channel : agent->intake.channels;
    return (int64_t)(sizeof(rlc_envelope) + sizeof(steps_head)) + channel->capacity * event_bytes(channel, RLC_BEGIN);
}

rlcore_status rlcore_agent_message_sizes(const rlcore_agent *agent, int64_t *weights_bytes, int64_t *steps_bytes)
{
    RLC_REQUIRE(agent);
    RLC_REQUIRE(weights_bytes);
    RLC_REQUIRE(steps_bytes);
    RLC_TRY(rlc_message_expect_actors(agent));
    *weights_bytes = rlc_weights_message_size(agent);
    *steps_bytes = largest_message(agent);
    return RLCORE_OK;
}

rlcore_status rlcore_agent_pack_steps(rlcore_agent *actor, void *bytes, int64_t capacity, int64_t *size)
{
    RLC_TRY(rlc_message_expect_actor(actor));
    rlc_channel *channel = actor->actor->channel;
    const steps_head head = {channel->first_lane / actor->settings->slots - 1,
                             (int32_t)channel->capacity - rlc_channel_room(channel), channel->stream.sequence,
                             channel->stream.checksum, actor->actor->played.steps};
    int64_t needed = sizeof(rlc_envelope) + sizeof head;
    for (int32_t i = 0; i < head.events; i++) needed += event_bytes(channel, rlc_channel_filled(channel, i)->kind);
    RLC_TRY(rlc_message_reserve(bytes, capacity, needed, size));

    char *end = (char *)bytes + sizeof(rlc_envelope);
    rlc_message_write(&end, &head, sizeof head);
    for (int32_t i = 0; i < head.events; i++) {
        const rlc_record *record = rlc_channel_filled(channel, i);
        for (int32_t j = 0; j < PARTS; j++) {
            const part each = part_of(channel, record->kind, j);
            if (each.bytes) rlc_message_write(&end, (const char *)record + each.offset, each.bytes);
        }
    }
    rlc_channel_consume(channel, head.events);
    channel->stream =
        (rlc_stream){head.sequence + 1, rlc_message_seal(actor, RLC_MESSAGE_STEPS, bytes, needed), head.steps_so_far};
    return RLCORE_OK;
}

static rlcore_status check_decision(const rlc_learner *learner, const float *decision, int32_t size, const void *row)
{
    const rlc_spaces *spaces = &learner->encoder.spaces;
    RLC_TRY(rlc_check_finite("decision", decision, size));
    for (int32_t i = 0, first = 0; i < spaces->choices; first += spaces->settings->discrete_actions.at[i++]) {
        RLC_TRY(rlc_check_number("an option", decision[i], 0, spaces->settings->discrete_actions.at[i] - 1));
        const int32_t option = (int32_t)decision[i];
        if ((float)option != decision[i] || (row && !rlc_spaces_allows(spaces, row, i, first, option)))
            return rlc_fail(RLCORE_ERROR_ARGUMENT, "choice %d is %s, but must be an option that is allowed", i,
                            rlc_float_text(decision[i]).text);
    }
    /* A Gaussian's draw is kept as it was before clipping. */
    for (int32_t i = spaces->choices; i < spaces->action_size && learner->head != RLC_HEAD_DISTRIBUTION; i++)
        RLC_TRY(rlc_check_number("an unscaled action", decision[i], -1, 1));
    return RLCORE_OK;
}

static rlcore_status check_record(const rlc_learner *learner, const rlc_channel *channel, const rlc_record *record,
                                  int32_t index)
{
    RLC_TRY(rlc_check_integer("kind", record->kind, RLC_BEGIN, RLC_OVERRIDE));
    RLC_TRY(rlc_check_integer("slot", record->slot, 0, learner->settings->slots - 1));
    RLC_TRY(rlc_check_number("reward", record->reward, -FLT_MAX, FLT_MAX));
    const float *decision = (const float *)(record + 1);
    if (part_of(channel, record->kind, OBSERVATION).bytes)
        RLC_TRY((rlc_kind_ends(record->kind) ? rlc_spaces_check_final_row : rlc_spaces_check_row)(
            &learner->encoder.spaces, decision + channel->decision_size, "observations", index));
    if (rlc_kind_ends(record->kind)) {
        RLC_TRY(rlc_check_number("the episode's length", record->episode.length, 1, RLC_MAX_COUNT));
        RLC_TRY(rlc_check_number("the episode's return", record->episode.reward, -1e100, 1e100));
    }
    if (record->kind == RLC_OVERRIDE) {
        RLC_TRY(rlc_check_number("an override's log-probability",
                                 decision[rlc_decision_log_probability_at(&learner->encoder)], RLC_OVERRIDDEN,
                                 RLC_OVERRIDDEN));
        return check_decision(learner, decision, channel->decision_size, NULL);
    }
    if (!rlc_kind_acts(record->kind)) return RLCORE_OK;
    RLC_TRY(rlc_check_integer("updates", record->updates, 0, (int64_t)RLC_MAX_COUNT));
    if (record->updates > rlc_learner_updates(learner))
        return rlc_fail(RLCORE_ERROR_ORDER,
                        "the steps were played with the weights of update %" PRId64 ", but the learner is at %" PRId64
                        "; if it went back to a checkpoint, make the actor again",
                        record->updates, rlc_learner_updates(learner));
    return check_decision(learner, decision, channel->decision_size, decision + channel->decision_size);
}

static rlcore_status follow_on(rlc_record *record, uint8_t *stage)
{
    if (*stage == CLOSED && record->kind != (int32_t)rlc_kind_after_gap(record->kind))
        return rlc_fail(RLCORE_ERROR_ARGUMENT, "slot %d goes on with an episode that has ended", record->slot);
    const bool overrides = record->kind == RLC_OVERRIDE;
    if (*stage == AFTER_GAP) record->kind = (int32_t)rlc_kind_after_gap(record->kind);
    if (!overrides) *stage = rlc_kind_acts(record->kind) ? OPEN : CLOSED;
    return RLCORE_OK;
}

static rlcore_status read_event(const rlc_learner *learner, const rlc_channel *channel, rlc_reader *body, int32_t index,
                                uint8_t *stages)
{
    rlc_record *record = rlc_channel_vacant(channel, index);
    for (int32_t i = 0; i < PARTS; i++) {
        const part each = part_of(channel, record->kind, i); /* the first part brings the kind */
        if (each.bytes) RLC_TRY(rlc_message_read(body, (char *)record + each.offset, each.bytes));
    }
    RLC_TRY(check_record(learner, channel, record, index));
    return follow_on(record, &stages[record->slot]);
}

static rlcore_status check_head(const rlc_intake *intake, const steps_head *head)
{
    RLC_TRY(rlc_check_integer("the actor's number", head->actor, 0, intake->count - 1));
    const rlc_channel *channel = &intake->channels[head->actor];
    RLC_TRY(rlc_check_integer("the number of events", head->events, 0, channel->capacity));
    RLC_TRY(rlc_check_integer("sequence", head->sequence, 0, (int64_t)RLC_MAX_COUNT - 1));
    RLC_TRY(rlc_check_integer("steps", head->steps_so_far, 0, (int64_t)RLC_MAX_COUNT));
    if (atomic_load(&channel->in_use))
        return rlc_fail(RLCORE_ERROR_ORDER, "the message is from actor %d, but an in-process actor has that number",
                        head->actor);
    if (head->sequence < channel->stream.sequence)
        return rlc_fail(RLCORE_ERROR_ORDER,
                        "message %" PRId64 " of actor %d is repeated or late: %" PRId64 " has arrived", head->sequence,
                        head->actor, channel->stream.sequence - 1);
    if (head->events > rlc_channel_room(channel))
        return rlc_fail(RLCORE_ERROR_ORDER,
                        "the message has %d events, but actor %d's queue has room for %d; learn first", head->events,
                        head->actor, rlc_channel_room(channel));
    return RLCORE_OK;
}

/* Reads into the queue's free places, which count only once the whole message has passed. */
static rlcore_status unpack(rlc_intake *intake, rlc_reader body, uint64_t checksum)
{
    rlc_learner *learner = intake->learner;
    steps_head head;
    RLC_TRY(rlc_message_read(&body, &head, sizeof head));
    RLC_TRY(check_head(intake, &head));
    rlc_channel *channel = &intake->channels[head.actor];
    const size_t slots = (size_t)learner->settings->slots;
    uint8_t *stages = channel->stages + slots;
    memcpy(stages, channel->stages, slots);
    if (!head.previous || head.previous != channel->stream.checksum) memset(stages, AFTER_GAP, slots);
    int64_t missing = head.steps_so_far - channel->stream.steps;
    for (int32_t i = 0; i < head.events; i++) {
        RLC_TRY(read_event(learner, channel, &body, i, stages));
        missing -= rlc_kind_acts(rlc_channel_vacant(channel, i)->kind);
    }
    if (body.left) return rlc_fail(RLCORE_ERROR_FORMAT, "the message has %" PRId64 " bytes too many", body.left);

    rlc_channel_commit(channel, head.events);
    memcpy(channel->stages, stages, slots);
    channel->stream = (rlc_stream){head.sequence + 1, checksum, head.steps_so_far};
    if (head.sequence >= intake->sequence) intake->sequence = head.sequence + 1;
    if (missing > 0) learner->dropped_steps += missing < INT32_MAX ? missing : INT32_MAX;
    return RLCORE_OK;
}

rlcore_status rlcore_agent_unpack_steps(rlcore_agent *learner, const void *bytes, int64_t size)
{
    RLC_TRY(rlc_message_expect_learner(learner));
    rlc_envelope envelope;
    rlc_reader body;
    RLC_TRY(rlc_message_open(learner, RLC_MESSAGE_STEPS, bytes, size, &envelope, &body));
    const rlc_float_mode host_mode = rlc_float_enter();
    const rlcore_status status = rlc_message_blame(unpack(&learner->intake, body, envelope.checksum));
    rlc_float_leave(host_mode);
    return status;
}
