/* The four ways in which a network's outputs become an action. Continuous values here run from -1 to 1. */
#ifndef RLC_POLICY_HEAD_H
#define RLC_POLICY_HEAD_H

#include "nn/distribution.h"
#include "policy/encoder.h"

/* SAC keeps its log-deviations within these. */
#define RLC_LEAST_LOG_DEVIATION (-20.0F)
#define RLC_GREATEST_LOG_DEVIATION 2.0F

#define RLC_LONGEST_HOLD 10000
#define RLC_ENTITIES_HOLD 20 /* the default with lists */

typedef enum rlc_head {
    RLC_HEAD_Q,             /* a value per option; with dueling, an advantage per option and a state value */
    RLC_HEAD_DETERMINISTIC, /* tanh of the output */
    RLC_HEAD_SQUASHED,      /* tanh of a Gaussian, from a mean and a log-deviation */
    RLC_HEAD_DISTRIBUTION,  /* see nn/distribution.h */
} rlc_head;

typedef struct rlc_exploration {
    bool sample;   /* false takes the best action, and ignores the rest */
    bool drifting; /* Ornstein-Uhlenbeck noise rather than Gaussian */
    float epsilon; /* the chance of a uniformly random action; distributions ignore it */
    float noise, theta;
    float temperature; /* divides logits and multiplies deviations; 0 leaves them */
    int32_t hold;      /* above 1: a random option is kept for up to this many steps, and `epsilon` is their share */
} rlc_exploration;

/* Fails, naming algorithms that would do, unless the head suits the actions and the network. */
rlcore_status rlc_head_check(rlc_head head, const char *algorithm, const rlc_encoder *encoder);

/* The outputs that a head's weights have for a choice: one for each plain option, and one that a list's entries share.
 */
int32_t rlc_head_outputs_of(const rlc_spaces *spaces, int32_t choice);

/* The network that acting needs. */
rlc_network_spec rlc_head_network(rlc_head head, const rlc_encoder *encoder);

/* Keeps a distribution's learned deviations from growing or shrinking for ever. Other heads have nothing to bound. */
void rlc_head_bound_deviations(rlc_head head, rlcore_network *network);

/* The Q-values in a Q head's output. */
rlcore_tensor *rlc_head_q_values(rlcore_tape *tape, rlc_network_output output);

/* [rows, 1]: the option with the highest Q-value that `mask`, which can be NULL, allows. */
rlcore_tensor *rlc_head_best_options(rlcore_tape *tape, rlcore_tensor *q, rlcore_tensor *mask);
/* [rows, 1]: that option's Q-value. */
rlcore_tensor *rlc_head_best_values(rlcore_tape *tape, rlcore_tensor *q, rlcore_tensor *mask);

/* [rows, 1], without a gradient: how far the Q-values of `actions` fall short of that. */
rlcore_tensor *rlc_head_shortfalls(rlcore_tape *tape, rlcore_tensor *q, rlcore_tensor *mask, rlcore_tensor *actions);

/* Floats per row that acting keeps of the output. */
int32_t rlc_head_width(rlc_head head, const rlc_spaces *spaces);

/* Copies that much of every row of `output` to `rows`, if the tape is live. */
void rlc_head_read(rlc_head head, rlcore_tape *tape, rlc_network_output output, float *rows);

/* Applies a temperature to `count` rows of outputs. */
void rlc_head_temper(rlc_head head, const rlc_spaces *spaces, float temperature, int32_t count, float *rows);

/* Whether choosing would not look at the outputs. */
bool rlc_head_is_blind(rlc_head head, const rlc_exploration *exploration);

static inline void rlc_head_best(rlc_head head, const rlc_spaces *spaces, const float *outputs, const float *mask,
                                 float *action)
{
    for (int32_t choice = 0; choice < spaces->choices; choice++) {
        const int32_t count = spaces->settings->discrete_actions.at[choice];
        *action++ = (float)rlc_best_option(outputs, mask, count);
        outputs += count;
        if (mask) mask += count;
    }
    for (int32_t i = 0; i < spaces->continuous; i++)
        action[i] = head == RLC_HEAD_DISTRIBUTION ? outputs[i] : (float)rlc_tanh(outputs[i]);
}

typedef struct rlc_held_option {
    int32_t option, steps_left;
} rlc_held_option;

typedef struct rlc_choice_state {
    rlc_random *random;
    float *drift; /* [continuous] */
    rlc_held_option *held;
} rlc_choice_state;

/* Writes an action. A distribution's is drawn by rlc_distribution_sample() instead. */
void rlc_head_choose(rlc_head head, const rlc_spaces *spaces, const rlc_exploration *exploration, const float *outputs,
                     const float *mask, rlc_choice_state state, float *action);

#endif
