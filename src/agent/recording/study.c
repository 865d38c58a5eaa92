/* Gives an agent a recording's episodes as demonstrations. */
#include "agent/agent.h"
#include "agent/recording/recording.h"
#include "base/system/float_mode.h"
#include "policy/description.h"

#include <inttypes.h>

static void study_episode(rlc_learner *learner, const rlcore_recording *recording, const rlc_recorded_episode *episode)
{
    float action[RLC_MAX_ACTION_SIZE], reward = 0;
    for (int32_t step = 0; step < episode->steps; step++) {
        const rlc_recorded_row row = rlc_recorded_row_at(recording, episode, step);
        rlc_spaces_unscale_action(&recording->spaces, row.action, action);
        rlc_learner_study(learner, (rlc_event){step ? RLC_CONTINUE : RLC_BEGIN, 0, reward, row.observation, action});
        reward = *row.reward;
    }
    const float *final =
        episode->terminated ? NULL : rlc_recorded_row_at(recording, episode, episode->steps).observation;
    rlc_learner_study(learner, (rlc_event){final ? RLC_TRUNCATE : RLC_TERMINATE, 0, reward, final, NULL});
}

rlcore_status rlcore_agent_add_recording(rlcore_agent *agent, const rlcore_recording *recording)
{
    RLC_TRY(rlc_agent_require_learner(agent, "take a recording"));
    RLC_REQUIRE(recording);
    RLC_TRY(rlc_check_same_settings(recording->config, "the recording", agent->config, "the agent", 0, RLC_SPACE_KEYS));
    RLC_TRY(rlc_description_check_same(recording->space_description, "the recording", agent->space_description,
                                       "the agent"));
    const rlc_replay *store = &agent->learner->cloning.store.replay;
    const int64_t needed = store->pool.capacity - store->pool.room + rlc_recording_observations(recording);
    if (needed > store->capacity)
        return rlc_fail(RLCORE_ERROR_ARGUMENT,
                        "demonstration_size is %d, but must be at least %" PRId64 " to take this recording too",
                        store->capacity, needed);
    const rlc_float_mode host_mode = rlc_float_enter();
    for (int32_t i = 0; i < recording->episode_count; i++)
        study_episode(agent->learner, recording, &recording->episodes[i]);
    rlc_intake_publish(&agent->intake);
    rlc_float_leave(host_mode);
    return RLCORE_OK;
}
