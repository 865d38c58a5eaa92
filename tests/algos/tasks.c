#include "algos/tasks.h"

#include "base/random.h"

#include <math.h>
#include <string.h>

struct episode {
    bool by_choice, evaluating;
    int32_t age, allowed;
    float position, sign;
};

static float push(const episode *state, const float *action)
{
    return state->by_choice ? 2 * *action - 1 : (*action - 4) / 2;
}

static float side(float value)
{
    return value > 0 ? 1 : -1;
}

static void show_steering(const episode *state, float *row)
{
    row[0] = state->position;
    row[1] = state->sign;
}

static uint8_t step_steering(episode *state, const float *action, float *reward)
{
    const float before = fabsf(state->position);
    state->position += 0.1F * state->sign * push(state, action);
    *reward = 2.2F * (before - fabsf(state->position));
    return state->age == 7 ? RLCORE_END_TRUNCATED : RLCORE_END_NONE;
}

const task steering = {"observation_shape=2", show_steering, step_steering};

static bool in_the_room(const episode *state)
{
    return state->age > 0 || (state->sign > 0 && !state->evaluating);
}

static void show_room(const episode *state, float *row)
{
    row[0] = in_the_room(state);
    row[1] = !in_the_room(state);
}

static uint8_t step_time_limit(episode *state, const float *action, float *reward)
{
    /* An amount is the chance of walking, so that its value has a slope for an actor to climb. */
    const bool walks = !in_the_room(state) && push(state, action) > (state->evaluating ? 0 : state->position);
    *reward = state->evaluating ? (float)walks : in_the_room(state) ? 0.75F : walks ? 0 : 0.25F;
    return walks ? RLCORE_END_TRUNCATED : RLCORE_END_TERMINATED;
}

static uint8_t step_time_limit_as_death(episode *state, const float *action, float *reward)
{
    step_time_limit(state, action, reward);
    if (state->evaluating) *reward = 1 - *reward;
    return RLCORE_END_TERMINATED;
}

const task time_limit = {"observation_shape=2", show_room, step_time_limit};
const task time_limit_as_death = {"observation_shape=2", show_room, step_time_limit_as_death};

static void show_doors(const episode *state, float *row)
{
    show_steering(state, row);
    for (int32_t door = 0; door < 3; door++) row[2 + door] = (float)(state->allowed >> door & 1);
    row[5] = row[6] = 1;
}

static uint8_t step_doors(episode *state, const float *action, float *reward)
{
    const int32_t door = (int32_t)action[0];
    assert_true(state->allowed >> door & 1);
    const bool best = !(state->allowed >> (door + 1)), named = 2 * action[1] - 1 == state->sign;
    *reward = 0.5F * (float)(best + named) - 0.5F * fabsf(action[2] - (4.5F + state->position));
    return RLCORE_END_TERMINATED;
}

const task doors = {"observation_shape=2 discrete_actions=3,2 action_mask=true " PUSH_BY_AMOUNT, show_doors,
                    step_doors};

static void show_recall(const episode *state, float *row)
{
    row[0] = state->age == 0 ? state->sign : 0;
    row[1] = state->age == 3;
}

static uint8_t step_recall(episode *state, const float *action, float *reward)
{
    *reward = state->age == 3 ? state->sign * push(state, action) : 0;
    return state->age == 3;
}

const task recall = {"observation_shape=2", show_recall, step_recall};

static void show_picture(const episode *state, float *row)
{
    uint8_t pixels[4][4] = {{0}};
    for (int32_t y = 0; y < 4; y++) pixels[y][state->position > 0 ? 3 : 0] = 255;
    memcpy(row, pixels, sizeof pixels);
    row[4] = state->sign;
}

static uint8_t step_picture(episode *state, const float *action, float *reward)
{
    /* An amount is best well inside its bounds, where no tanh is saturated. */
    const float best = side(state->position) * state->sign * (state->by_choice ? 1 : 0.5F);
    *reward = 1 - fabsf(push(state, action) / best - 1);
    return RLCORE_END_TERMINATED;
}

const task picture = {"observation_shape=4,4 observation_type=byte extra_features=1 torso=4x2s2", show_picture,
                      step_picture};

static void show_crowd(const episode *state, float *row)
{
    const int32_t count = 1 + state->allowed % 3, nearest = state->allowed / 3 % count;
    row[0] = state->sign;
    row[1] = (float)count;
    for (int32_t i = 0; i < 3; i++) row[2 + i] = i >= count ? NAN : i % 2 ? 300 : -400;
    row[2 + nearest] = 50 * (side(state->position) + state->position);
}

const task crowd = {"observation_shape=1 entities=3x1", show_crowd, step_picture};

/* Plays an episode with the policy if there is one, or else trains the agent on one. Returns its sum of rewards. */
static double play_episode(rlcore_agent *agent, rlcore_policy *policy, const task *chosen, rlc_random *random)
{
    char low[32];
    assert_ok(rlcore_config_get(rlcore_agent_config(agent), "action_low", low, sizeof low));
    episode state = {.by_choice = !*low, .evaluating = policy != NULL};
    state.allowed = 1 + rlc_random_below(random, 7);
    state.position = 2 * rlc_random_float(random) - 1;
    state.sign = side(rlc_random_float(random) - 0.5F);
    float row[8], action[3], reward;
    double sum = 0;
    chosen->show(&state, row);
    for (uint8_t end = 0; !end;) {
        assert_ok(policy ? rlcore_policy_act(policy, 1, NULL, row, action)
                         : rlcore_agent_act(agent, 1, NULL, row, action));
        end = chosen->step(&state, action, &reward);
        sum += reward;
        state.age++;
        chosen->show(&state, row);
        if (policy) continue;
        assert_ok(rlcore_agent_observe(agent, 1, NULL, &reward, row, &end));
        learn_all(agent);
    }
    if (policy) assert_ok(rlcore_policy_reset(policy, 1, NULL));
    return sum;
}

static double evaluate(rlcore_agent *agent, const task *chosen)
{
    enum { EPISODES = 50 };
    rlc_random random = rlc_random_seeded(2, 0);
    rlcore_policy *policy = create_policy(agent);
    double sum = 0;
    for (int32_t i = 0; i < EPISODES; i++) sum += play_episode(agent, policy, chosen, &random);
    rlcore_policy_destroy(policy);
    return sum / EPISODES;
}

bool reaches(const rlcore_config *config, const task *chosen, double mark)
{
    rlcore_agent *agent = create_agent(NULL, config);
    rlc_random random = rlc_random_seeded(1, 0);
    int32_t streak = 0;
    double score = 0;
    for (int32_t due = 100; streak < 3 && due <= 20000; due += 100) {
        while (metric(agent, "updates") < due) play_episode(agent, NULL, chosen, &random);
        score = evaluate(agent, chosen);
        streak = score >= mark ? streak + 1 : 0;
    }
    if (streak < 3)
        print_error("%s scored %.3f after %.0f steps\n", rlcore_config_kind(config), score, metric(agent, "steps"));
    rlcore_agent_destroy(agent);
    return streak == 3;
}
