#include "learner/settings.h"

const char *const rlc_schedule_names[] = {"linear", "exponential", NULL};
static const char *const critic_activations[] = {"same", "relu", "leaky_relu", "tanh", "sigmoid", NULL};

#define SETTING(...) RLC_SETTING(rlc_agent_settings, __VA_ARGS__)

const rlc_setting rlc_agent_table[] = {
    SETTING(slots, RLC_INTEGER, "1", 1, RLC_MAX_SLOTS, "Episodes that can run at once, here and in each actor"),
    SETTING(seed, RLC_SEED, "0", 0, 0, "Seed of the weights, the exploration and the batches"),
    SETTING(gamma, RLC_NUMBER, "0.99", 0, 1, "Discount per step"),
    SETTING(total_steps, RLC_COUNT, "100000", 1, RLC_MAX_COUNT,
            "Horizon of the schedules, in steps summed over slots; learning goes on past it", .changeable = true),
    SETTING(learning_rate_end, RLC_NUMBER, "1", 0, 1, "Share of each learning rate that is left at total_steps",
            .changeable = true),
    SETTING(learning_rate_schedule, RLC_CHOICE, "linear", 0, 0,
            "How the rates fall to that share; an exponential fall to 0 is at 0.001 by then",
            .choices = rlc_schedule_names, .changeable = true, .needs = "learning_rate_end!=1"),
    SETTING(learning_rate_half_life, RLC_COUNT, "0", 0, RLC_MAX_COUNT,
            "While learning_rate_end is 1: updates after which the rates have halved, on their way to a "
            "tenth; 0 keeps them",
            .changeable = true, .before = "0", .needs = "learning_rate_end=1"),
    SETTING(reward_scale, RLC_NUMBER, "1", 1e-9, 1e9, "Factor on the rewards, before anything else"),
    SETTING(reward_clip, RLC_NUMBER, "0", 0, 1e30, "Largest size of a reward after reward_scale; 0 for no limit"),
    SETTING(normalise_rewards, RLC_SWITCH, "true", 0, 0,
            "Then divide rewards by the running size of the discounted return"),
    SETTING(centre_returns, RLC_SWITCH, "true", 0, 0,
            "With normalise_rewards, take the running mean off every return first", .before = "false"),
    SETTING(chunk_size, RLC_INTEGER, "0", 0, 65536,
            "Rows of an update that go through the networks at once; 0 chooses up to 256 by their size"),
    SETTING(shards, RLC_INTEGER, "0", 0, RLC_MAX_SHARDS,
            "Parts of an update that threads can take, each with gradients of its own; 0 chooses up to 16 by its size",
            .before = "1"),
    SETTING(actors, RLC_INTEGER, "0", 0, RLC_MAX_ACTORS, "Actors that can exist at once"),
    SETTING(actor_queue, RLC_INTEGER, "256", 2, 1 << 20, "Steps per slot that an actor's queue holds"),
    SETTING(max_policy_lag, RLC_INTEGER, "-1", -1, RLC_MAX_POLICY_LAG,
            "Updates by which an actor's weights can be behind before its steps are dropped; 0 for no limit, "
            "-1 for what suits the algorithm",
            .changeable = true),
    {0},
};

#define SEPARATE_CRITIC "shared_network=false lstm_size=0|critic_features!=0|critic_lists!=0 baseline=value"

const rlc_setting rlc_critic_table[] = {
    SETTING(critic_hidden, RLC_INTEGERS, "", 1, 65536, "Layer widths of a separate critic; empty for hidden",
            .needs = SEPARATE_CRITIC),
    SETTING(critic_activation, RLC_CHOICE, "same", 0, 0, "Activation of a separate critic",
            .choices = critic_activations, .needs = SEPARATE_CRITIC),
    SETTING(critic_layer_norm, RLC_SWITCH, "false", 0, 0,
            "Give a separate critic layer_norm, even if the policy has none", .before = "false",
            .needs = SEPARATE_CRITIC),
    {0},
};

const rlc_setting rlc_critic_rate_table[] = {
    SETTING(critic_learning_rate, RLC_NUMBER, "0", 0, 10, "Step size of the critic; 0 for learning_rate",
            .changeable = true, .needs = SEPARATE_CRITIC),
    {0},
};
