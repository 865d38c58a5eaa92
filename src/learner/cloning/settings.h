/* The settings of learning from demonstrations. */
#ifndef RLC_LEARNER_CLONING_SETTINGS_H
#define RLC_LEARNER_CLONING_SETTINGS_H

#include "base/spaces.h"

typedef struct rlc_cloning_settings {
    int32_t demonstration_size, cloning_updates, cloning_batch_size;
    /* Zero in bc. */
    double cloning_rate, cloning_weight;
    int32_t cloning_half_life;
    /* Zero in all the others. */
    double held_back;
} rlc_cloning_settings;

/* Every algorithm has the first. Those that learn from rewards have the second too. */
extern const rlc_setting rlc_demonstration_table[], rlc_guidance_table[];

/* Chooses a demonstration_size that was left open: `factor` times the usual one. */
void rlc_suit_cloning(rlc_cloning_settings *settings, const rlc_space_settings *space_settings, int32_t factor);

#endif
