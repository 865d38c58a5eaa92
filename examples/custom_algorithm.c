/* An algorithm of your own, from rlcore's parts: advantage learning (Baird, 1999) on CartPole. It is Q-learning whose
 * targets also lose a share of the gap between the best action and the one taken, which makes the best stand out:
 *
 *     y = r + discount max_a Q'(s', a) - GAP_SHARE (max_a Q'(s, a) - Q'(s, action)) */
#include "example.h"

enum { INPUTS = 4, BATCH = 64, WARM_UP = 500, MOST_STEPS = 50000, GOAL = 150 };
#define GAP_SHARE 0.5F

static rlcore_tensor *best_value(rlcore_tape *t, rlcore_tensor *values)
{
    return rlcore_op_gather(t, values, rlcore_op_row_argmax(t, values));
}

static rlcore_tensor *record_loss(rlcore_tape *t, rlcore_network *online, rlcore_network *target,
                                  const rlcore_replay *replay, rlcore_random *random)
{
    float states[BATCH * INPUTS], actions[BATCH], rewards[BATCH], discounts[BATCH], next_states[BATCH * INPUTS];
    check(rlcore_replay_sample(replay, random, BATCH, 3, 0.99F, states, actions, rewards, discounts, next_states));
    rlcore_tensor *s = rlcore_op_input(t, BATCH, INPUTS, states), *a = rlcore_op_input(t, BATCH, 1, actions);
    rlcore_tensor *now = rlcore_network_forward_frozen(target, t, s);
    rlcore_tensor *next = rlcore_network_forward_frozen(target, t, rlcore_op_input(t, BATCH, INPUTS, next_states));
    rlcore_tensor *gap = rlcore_op_subtract(t, best_value(t, now), rlcore_op_gather(t, now, a));
    rlcore_tensor *y = rlcore_op_multiply(t, best_value(t, next), rlcore_op_input(t, BATCH, 1, discounts));
    y = rlcore_op_add(t, rlcore_op_input(t, BATCH, 1, rewards), y);
    y = rlcore_op_subtract(t, y, rlcore_op_affine(t, gap, GAP_SHARE, 0));
    rlcore_tensor *q = rlcore_op_gather(t, rlcore_network_forward(online, t, s), a);
    return rlcore_op_mean(t, rlcore_op_square(t, rlcore_op_subtract(t, q, y)));
}

int main(void)
{
    rlcore_config *network_config, *optimizer_config;
    rlcore_network *online, *target;
    rlcore_optimizer *adam;
    rlcore_tape *t;
    rlcore_replay *replay;
    rlcore_random *random;
    rlcore_env *env;
    check(rlcore_network_config_create(NULL, &network_config));
    check(rlcore_config_set_many(network_config, "input_shape=4 hidden=64,64 outputs=2"));
    check(rlcore_network_create(NULL, network_config, &online));
    check(rlcore_network_create(NULL, network_config, &target));
    check(rlcore_optimizer_config_create(NULL, &optimizer_config));
    check(rlcore_optimizer_create(NULL, optimizer_config, &adam));
    check(rlcore_optimizer_add_network(adam, online));
    check(rlcore_tape_create(NULL, &t));
    check(rlcore_replay_create(NULL, MOST_STEPS, 1, INPUTS, 1, &replay));
    check(rlcore_random_create(NULL, 0, 0, &random));
    check(rlcore_env_create(NULL, "CartPole-v1", 1, 0, &env));

    float state[INPUTS], final_state[INPUTS], dice[2], action, reward, score = 0, average = 0;
    int32_t step = 0;
    check(rlcore_env_reset(env, state));
    for (uint8_t end; step < MOST_STEPS && average < GOAL; step++) {
        check(rlcore_tape_reset(t));
        rlcore_tensor *values = rlcore_network_forward_frozen(online, t, rlcore_op_input(t, 1, INPUTS, state));
        check(rlcore_tensor_read(rlcore_op_row_argmax(t, values), 1, &action));
        check(rlcore_random_uniform(random, 2, dice));
        if (step < WARM_UP || dice[0] < 0.05F) action = dice[1] < 0.5F ? 0 : 1;
        check(rlcore_replay_act(replay, 0, state, &action));
        check(rlcore_env_step(env, &action, &reward, final_state, &end, state));
        check(rlcore_replay_observe(replay, 0, reward, final_state, end));
        score += reward;
        if (end) average += 0.1F * (score - average), score = 0;
        if (step < WARM_UP) continue;
        check(rlcore_tape_backward(t, record_loss(t, online, target, replay, random)));
        check(rlcore_optimizer_step(adam, NULL));
        check(rlcore_network_blend(target, online, 0.01F));
    }
    printf("After %d steps, recent episodes last %.0f steps; random play lasts about 22.\n", (int)step, average);

    rlcore_env_destroy(env);
    rlcore_random_destroy(random);
    rlcore_replay_destroy(replay);
    rlcore_tape_destroy(t);
    rlcore_optimizer_destroy(adam);
    rlcore_network_destroy(target);
    rlcore_network_destroy(online);
    rlcore_config_destroy(optimizer_config);
    rlcore_config_destroy(network_config);
    return average >= GOAL ? 0 : 1;
}
