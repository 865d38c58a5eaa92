/* The statistics that bring returns to a mean near 0 and a size near 1, whatever the host's units. */
#ifndef RLC_REPLAY_REWARD_NORMALISER_H
#define RLC_REPLAY_REWARD_NORMALISER_H

#include "base/context.h"
#include "base/state.h"
#include "nn/fading.h"
#include "replay/event.h"
#include "replay/shaping.h"

/* A size of reward is usual once it has been reached this often, in different steps of the game. */
#define RLC_USUAL_AFTER 3

typedef struct rlc_fading_mean {
    rlc_fading window;
    double earlier, sum;
} rlc_fading_mean;

typedef struct rlc_lane_return {
    double sum;    /* of the episode's centred rewards so far, discounted */
    double latest; /* reward */
} rlc_lane_return;

typedef struct rlc_reward_normaliser {
    bool centres;
    int32_t lane_count;
    rlc_lane_return *lanes; /* with one more, for whole episodes that come at once */
    rlc_fading_mean reward, baseline_share, squared_return;
    /* The largest sizes, in falling order: since the previous block of nonzero rewards began, and since this one. */
    double largest[2][RLC_USUAL_AFTER];
    int64_t nonzero; /* in this block */
    int32_t wait;    /* samples until the latest odd size can count again, so that lanes which share it count once */
} rlc_reward_normaliser;

/* Free `lanes` with rlc_free(). */
rlcore_status rlc_reward_normaliser_init(rlc_reward_normaliser *normaliser, const rlcore_context *context,
                                         int32_t lanes, bool centres);

/* Reads only the settings in `shaping`: its factor, clip and gamma. */
void rlc_reward_normaliser_add(rlc_reward_normaliser *normaliser, const rlc_reward_shaping *shaping,
                               const rlc_event *event);

/* Fills in the rest of `shaping`. */
void rlc_reward_normaliser_freeze(const rlc_reward_normaliser *normaliser, rlc_reward_shaping *shaping);

/* Starts from returns of this size, as if it had come from `count` samples. */
void rlc_reward_normaliser_thaw(rlc_reward_normaliser *normaliser, double size, int64_t count);

/* Takes over the statistics of one with other lanes. */
void rlc_reward_normaliser_copy(rlc_reward_normaliser *normaliser, const rlc_reward_normaliser *source);

void rlc_reward_normaliser_visit(rlc_reward_normaliser *normaliser, rlc_visitor *visitor);

#endif
