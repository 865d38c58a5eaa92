#include "agent/actors/message.h"

#include "io/checksum.h"

#include <inttypes.h>
#include <string.h>

enum { VERSION = 2, CHECKED_FROM = offsetof(rlc_envelope, size) };

_Static_assert(sizeof(rlc_envelope) == 128, "the layout is a promise");

static const struct {
    const char *magic, *contents;
} kinds[] = {[RLC_MESSAGE_WEIGHTS] = {"RLCW", "weights"}, [RLC_MESSAGE_STEPS] = {"RLCS", "steps"}};

rlcore_status rlc_message_expect_actors(const rlcore_agent *agent)
{
    if (agent->settings->actors) return RLCORE_OK;
    return rlc_fail(RLCORE_ERROR_ARGUMENT, "the setting actors is 0, but must be 1 or more for remote actors");
}

rlcore_status rlc_message_expect_learner(const rlcore_agent *learner)
{
    RLC_REQUIRE(learner);
    RLC_TRY(rlc_agent_require_learner(learner, "pack weights or unpack steps"));
    return rlc_message_expect_actors(learner);
}

rlcore_status rlc_message_expect_actor(const rlcore_agent *actor)
{
    RLC_REQUIRE(actor);
    if (actor->actor && actor->actor->remote) return RLCORE_OK;
    return rlc_fail(RLCORE_ERROR_ARGUMENT, "actor is %s, but only a remote actor can pack steps or unpack weights",
                    actor->learner ? "a learner" : "an in-process actor");
}

rlcore_status rlc_message_reserve(const void *bytes, int64_t capacity, int64_t needed, int64_t *size)
{
    RLC_REQUIRE(size);
    *size = needed;
    RLC_REQUIRE(bytes);
    if (capacity >= needed) return RLCORE_OK;
    return rlc_fail(RLCORE_ERROR_ARGUMENT, "capacity is %" PRId64 ", but the message needs %" PRId64 " bytes", capacity,
                    needed);
}

void rlc_message_write(char **end, const void *source, int64_t count)
{
    memcpy(*end, source, (size_t)count);
    *end += count;
}

static uint64_t checksum_of(const void *bytes, int64_t size)
{
    return XXH64((const char *)bytes + CHECKED_FROM, (size_t)size - CHECKED_FROM, 0);
}

uint64_t rlc_message_seal(const rlcore_agent *sender, rlc_message_kind kind, void *bytes, int64_t size)
{
    rlc_envelope envelope = {.version = VERSION, .size = size, .fingerprint = sender->fingerprint};
    memcpy(envelope.magic, kinds[kind].magic, sizeof envelope.magic);
    memcpy(bytes, &envelope, sizeof envelope);
    envelope.checksum = checksum_of(bytes, size);
    memcpy(bytes, &envelope, sizeof envelope);
    return envelope.checksum;
}

rlcore_status rlc_message_open(const rlcore_agent *receiver, rlc_message_kind kind, const void *bytes, int64_t size,
                               rlc_envelope *envelope, rlc_reader *body)
{
    RLC_REQUIRE(bytes);
    RLC_TRY(rlc_check_integer("size", size, 0, INT64_MAX));
    *body = (rlc_reader){bytes, size};
    RLC_TRY(rlc_message_read(body, envelope, sizeof *envelope));
    if (memcmp(envelope->magic, kinds[kind].magic, sizeof envelope->magic) != 0)
        return rlc_fail(RLCORE_ERROR_FORMAT, "the bytes are not a message of %s", kinds[kind].contents);
    if (envelope->version != VERSION)
        return rlc_fail(RLCORE_ERROR_FORMAT, "the message has version %" PRIu32 ", but this library reads version %d",
                        envelope->version, VERSION);
    if (envelope->size != size)
        return rlc_fail(RLCORE_ERROR_FORMAT, "size is %" PRId64 ", but the message was sent with %" PRId64 " bytes",
                        size, envelope->size);
    if (envelope->checksum != checksum_of(bytes, size))
        return rlc_fail(RLCORE_ERROR_FORMAT, "the message is damaged: its checksum does not match");
    return rlc_fingerprint_check(receiver->config, &receiver->fingerprint, &envelope->fingerprint);
}

rlcore_status rlc_message_read(rlc_reader *body, void *target, int64_t count)
{
    if (count > body->left) return rlc_fail(RLCORE_ERROR_FORMAT, "the message ends too early");
    memcpy(target, body->at, (size_t)count);
    *body = (rlc_reader){body->at + count, body->left - count};
    return RLCORE_OK;
}

rlcore_status rlc_message_blame(rlcore_status status)
{
    if (status != RLCORE_ERROR_ARGUMENT) return status;
    return rlc_fail(RLCORE_ERROR_FORMAT, "in the message, %s", rlcore_last_error());
}
