/* A recording's life, and its whole episodes. */
#include "agent/recording/recording.h"

#include "base/system/float_mode.h"
#include "policy/behaviour.h"
#include "policy/description.h"

#include <string.h>

enum { MOST_ITEMS = 1 << 30 };

typedef struct recording_settings {
    rlc_space_settings spaces;
    int32_t players;
} recording_settings;

static const rlc_setting table[] = {
    RLC_SETTING(recording_settings, players, RLC_INTEGER, "0", 0, RLC_MAX_PLAYERS,
                "Seats in a match; 0 if the settings that it was created from do not say", .before = "0"),
    {0},
};

const rlc_schema rlc_recording_schema = {
    "recording", sizeof(recording_settings), {{rlc_space_table, 0}, {table, 0}}, NULL};

static rlcore_status build(const rlcore_config *config, rlcore_recording *self)
{
    RLC_TRY(rlc_config_convert(self->context, &rlc_recording_schema, config, &self->config));
    const recording_settings *settings = self->config->values;
    self->players = settings->players;
    return rlc_spaces_init(&self->spaces, &settings->spaces);
}

rlcore_status rlcore_recording_create(rlcore_context *context, const rlcore_config *config, rlcore_recording **out)
{
    RLC_CLEAR_OUT(out);
    RLC_REQUIRE(config);
    rlcore_recording *self;
    RLC_NEW(context, self, 1);
    self->context = context;
    const rlcore_status status = build(config, self);
    if (status)
        rlcore_recording_destroy(self);
    else
        *out = self;
    return status;
}

static void drop_episodes_after(rlcore_recording *self, int32_t kept)
{
    for (; self->episode_count > kept; self->episode_count--) {
        self->steps -= self->episodes[self->episode_count - 1].steps;
        rlc_free(self->context, self->episodes[self->episode_count - 1].rows);
    }
}

void rlcore_recording_destroy(rlcore_recording *recording)
{
    if (!recording) return;
    drop_episodes_after(recording, 0);
    for (int32_t i = 0; i < recording->slot_capacity; i++) rlc_free(recording->context, recording->slots[i].start.rows);
    rlc_free(recording->context, recording->slots);
    rlc_free(recording->context, recording->episodes);
    rlc_free(recording->context, recording->space_description);
    rlcore_config_destroy(recording->config);
    rlc_free(recording->context, recording);
}

const rlcore_config *rlcore_recording_config(const rlcore_recording *recording)
{
    return recording ? recording->config : NULL;
}

rlcore_status rlcore_recording_set_space_description(rlcore_recording *recording, const char *text)
{
    RLC_REQUIRE(recording);
    RLC_REQUIRE(text);
    return rlc_description_set(recording->context, &recording->space_description, text);
}

const char *rlcore_recording_space_description(const rlcore_recording *recording)
{
    return recording && recording->space_description ? recording->space_description : "";
}

rlcore_status rlcore_recording_row_sizes(const rlcore_recording *recording, int32_t *observation_bytes,
                                         int32_t *action_floats)
{
    RLC_REQUIRE(recording);
    return rlc_spaces_row_sizes(&recording->spaces, observation_bytes, action_floats);
}

rlcore_status rlcore_recording_size(const rlcore_recording *recording, int32_t *episodes, int64_t *steps)
{
    RLC_REQUIRE(recording);
    RLC_REQUIRE(episodes);
    RLC_REQUIRE(steps);
    *episodes = recording->episode_count;
    *steps = recording->steps;
    return RLCORE_OK;
}

int64_t rlc_recording_observations(const rlcore_recording *self)
{
    int64_t count = self->steps;
    for (int32_t i = 0; i < self->episode_count; i++) count += !self->episodes[i].terminated;
    return count;
}

/* Returns `items`, or a larger block in its place, or NULL with `items` as it was. */
static void *grown(const rlcore_context *context, void *items, int32_t *capacity, int64_t count, int64_t size)
{
    if (count <= *capacity) return items;
    if (rlc_check_integer("the number of a recording's episodes, or of an episode's steps", count, 0, MOST_ITEMS))
        return NULL;
    const int32_t larger = rlc_max((int32_t)count, *capacity + *capacity / 2);
    void *block = rlc_alloc(context, larger, size);
    if (!block) return NULL;
    if (items) memcpy(block, items, (size_t)(*capacity * size));
    rlc_free(context, items);
    *capacity = larger;
    return block;
}

#define GROW(context, items, capacity, count, size)                        \
    do {                                                                   \
        void *block = grown((context), (items), &(capacity), count, size); \
        if (!block && (count) > 0) return RLCORE_ERROR_MEMORY;             \
        (items) = block;                                                   \
    } while (0)

rlcore_status rlc_recording_reserve_episodes(rlcore_recording *self, int64_t count)
{
    GROW(self->context, self->episodes, self->episode_capacity, count, sizeof *self->episodes);
    return RLCORE_OK;
}

rlcore_status rlc_recording_reserve_slots(rlcore_recording *self, int32_t count)
{
    GROW(self->context, self->slots, self->slot_capacity, count, sizeof *self->slots);
    return RLCORE_OK;
}

rlcore_status rlc_recording_reserve_rows(const rlcore_recording *self, rlc_recorded_episode *episode, int64_t count)
{
    GROW(self->context, episode->rows, episode->capacity, count, 4 * rlc_recorded_floats(self));
    return RLCORE_OK;
}

static rlcore_status add_blank_episode(rlcore_recording *self, int32_t steps, bool terminated)
{
    rlc_recorded_episode episode = {.steps = steps, .terminated = terminated};
    RLC_TRY(rlc_recording_reserve_episodes(self, (int64_t)self->episode_count + 1));
    RLC_TRY(rlc_recording_reserve_rows(self, &episode, (int64_t)steps + !terminated));
    self->episodes[self->episode_count++] = episode;
    self->steps += steps;
    return RLCORE_OK;
}

static rlcore_status check_episode(const rlc_spaces *spaces, int32_t steps, const char *observations,
                                   const float *actions, const float *rewards, uint8_t end)
{
    RLC_TRY(rlc_check_integer("steps", steps, 1, MOST_ITEMS - 1));
    RLC_TRY(rlc_check_integer("end", end, RLCORE_END_TERMINATED, RLCORE_END_TRUNCATED));
    RLC_REQUIRE(observations);
    RLC_REQUIRE(actions);
    RLC_TRY(rlc_check_finite("rewards", rewards, steps));
    for (int32_t i = 0; i < steps; i++, observations += spaces->row_bytes, actions += spaces->action_size) {
        RLC_TRY(rlc_spaces_check_row(spaces, observations, "observations", i));
        RLC_TRY(rlc_spaces_check_action_on(spaces, observations, actions, "step", i));
    }
    if (end == RLCORE_END_TERMINATED) return RLCORE_OK;
    return rlc_spaces_check_final_row(spaces, observations, "observations", steps);
}

rlcore_status rlcore_recording_add_episode(rlcore_recording *recording, int32_t steps, const void *observations,
                                           const float *actions, const float *rewards, uint8_t end)
{
    RLC_REQUIRE(recording);
    const rlc_spaces *spaces = &recording->spaces;
    const rlc_float_mode host_mode = rlc_float_enter();
    const rlcore_status status = check_episode(spaces, steps, observations, actions, rewards, end);
    rlc_float_leave(host_mode);
    RLC_TRY(status);
    RLC_TRY(add_blank_episode(recording, steps, end == RLCORE_END_TERMINATED));
    const rlc_recorded_episode *episode = &recording->episodes[recording->episode_count - 1];
    for (int64_t i = 0; i < steps + !episode->terminated; i++) {
        const rlc_recorded_row row = rlc_recorded_row_at(recording, episode, (int32_t)i);
        rlc_spaces_copy_row(spaces, row.observation, (const char *)observations + i * spaces->row_bytes);
        if (i == steps) break;
        memcpy(row.action, actions + i * spaces->action_size, sizeof(float) * (size_t)spaces->action_size);
        *row.reward = rewards[i];
    }
    return RLCORE_OK;
}

rlcore_status rlcore_recording_episode_size(const rlcore_recording *recording, int32_t index, int32_t *steps,
                                            uint8_t *end)
{
    RLC_REQUIRE(recording);
    RLC_REQUIRE(steps);
    RLC_REQUIRE(end);
    RLC_TRY(rlc_check_integer("index", index, 0, recording->episode_count - 1));
    *steps = recording->episodes[index].steps;
    *end = recording->episodes[index].terminated ? RLCORE_END_TERMINATED : RLCORE_END_TRUNCATED;
    return RLCORE_OK;
}

rlcore_status rlcore_recording_read_episode(const rlcore_recording *recording, int32_t index, void *observations,
                                            float *actions, float *rewards)
{
    RLC_REQUIRE(recording);
    RLC_REQUIRE(observations);
    RLC_REQUIRE(actions);
    RLC_REQUIRE(rewards);
    RLC_TRY(rlc_check_integer("index", index, 0, recording->episode_count - 1));
    const rlc_spaces *spaces = &recording->spaces;
    const rlc_recorded_episode *episode = &recording->episodes[index];
    for (int64_t i = 0; i < episode->steps + !episode->terminated; i++) {
        const rlc_recorded_row row = rlc_recorded_row_at(recording, episode, (int32_t)i);
        memcpy((char *)observations + i * spaces->row_bytes, row.observation, (size_t)spaces->row_bytes);
        if (i == episode->steps) break;
        memcpy(actions + i * spaces->action_size, row.action, sizeof(float) * (size_t)spaces->action_size);
        rewards[i] = *row.reward;
    }
    return RLCORE_OK;
}

rlcore_status rlcore_recording_append(rlcore_recording *recording, const rlcore_recording *other)
{
    RLC_REQUIRE(recording);
    RLC_REQUIRE(other);
    RLC_TRY(rlc_check_same_settings(other->config, "the other recording", recording->config, "this one", 0,
                                    RLC_SPACE_KEYS));
    RLC_TRY(rlc_description_check_same(other->space_description, "the other recording", recording->space_description,
                                       "this one"));
    const int32_t before = recording->episode_count;
    for (int32_t i = 0, count = other->episode_count; i < count; i++) {
        const rlc_recorded_episode from = other->episodes[i];
        const rlcore_status status = add_blank_episode(recording, from.steps, from.terminated);
        if (status) drop_episodes_after(recording, before);
        RLC_TRY(status);
        // NOLINTNEXTLINE(clang-analyzer-core.NonNullParamChecker): an episode has a step, so it has rows
        memcpy(recording->episodes[before + i].rows, from.rows,
               sizeof(float) * (size_t)((from.steps + !from.terminated) * rlc_recorded_floats(other)));
    }
    return RLCORE_OK;
}
