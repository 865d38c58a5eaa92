/* A recording: demonstrated episodes, kept apart from any agent, with their actions in the host's units. */
#ifndef RLC_AGENT_RECORDING_RECORDING_H
#define RLC_AGENT_RECORDING_RECORDING_H

#include "base/config.h"
#include "base/spaces.h"
#include "replay/slot_state.h"

/* A row is a reward, an action and an observation. Until an episode terminates, its last row is only an observation. */
typedef struct rlc_recorded_episode {
    float *rows;
    int32_t steps, capacity; /* the latter in rows */
    bool terminated;
} rlc_recorded_episode;

typedef struct rlc_recording_slot {
    rlc_slot_state state;
    /* Its episode is here until that has a whole step, and from then on is number `episode` - 1. */
    rlc_recorded_episode start;
    int32_t episode;
    bool listed; /* scratch for finding a slot named twice */
} rlc_recording_slot;

struct rlcore_recording {
    const rlcore_context *context;
    rlcore_config *config;
    rlc_spaces spaces;
    char *space_description; /* or NULL */
    rlc_recorded_episode *episodes;
    int32_t episode_count, episode_capacity;
    int64_t steps;
    rlc_recording_slot *slots;
    int32_t slot_capacity;
    int32_t players; /* of the settings that it was created from, or 0 if those have none */
};

extern const rlc_schema rlc_recording_schema;

typedef struct rlc_recorded_row {
    float *reward, *action, *observation;
} rlc_recorded_row;

static inline int64_t rlc_recorded_floats(const rlcore_recording *self)
{
    return 1 + self->spaces.action_size + self->spaces.row_bytes / 4;
}

static inline rlc_recorded_row rlc_recorded_row_at(const rlcore_recording *self, const rlc_recorded_episode *episode,
                                                   int32_t row)
{
    float *floats = episode->rows + row * rlc_recorded_floats(self);
    return (rlc_recorded_row){floats, floats + 1, floats + 1 + self->spaces.action_size};
}

/* With the final ones. */
int64_t rlc_recording_observations(const rlcore_recording *self);

/* Each makes room for that many in all, and changes nothing else. */
rlcore_status rlc_recording_reserve_episodes(rlcore_recording *self, int64_t count);
rlcore_status rlc_recording_reserve_slots(rlcore_recording *self, int32_t count);
rlcore_status rlc_recording_reserve_rows(const rlcore_recording *self, rlc_recorded_episode *episode, int64_t count);

#endif
