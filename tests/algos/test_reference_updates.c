#include "agent/agent.h"
#include "algos/off_policy/replay_source.h"
#include "algos/on_policy/round_phases.h"
#include "algos/update_case.h"
#include "device/tested.h"

#include <string.h>

enum { OBSERVATION = 5, ACTIONS = 3, BATCH = 33 };

static const float *field(int32_t step, const char *name)
{
    return reference("batch%d.%s", step, name)->floats;
}

static void send(rlcore_agent *agent, rlc_event_kind kind, float reward, const float *observation,
                 const float *decision)
{
    rlc_learner_record(agent->learner, &(rlc_event){kind, 0, reward, observation, decision}, (rlc_episode){0});
}

static void run_until(rlcore_agent *agent, const rlc_phase *phase)
{
    for (int32_t pieces = 0; pieces < 100; pieces++) {
        run_one_piece(agent);
        if (agent->algorithm->phases[agent->learner->driver.phase] == phase && agent->learner->driver.updating) return;
    }
    fail_test("the update never reached the phase");
}

/* Lets the agent draw a batch, and replaces it. */
static void feed_transitions(rlcore_agent *agent, int32_t step)
{
    send(agent, RLC_BEGIN, 0, field(step, "obs"), field(step, "action"));
    send(agent, RLC_TERMINATE, 0, NULL, NULL);
    run_until(agent, agent->algorithm->phases[1]);

    const rlc_batch *batch = &((rlc_off_policy *)agent->learner->experience)->batch;
    const size_t row_bytes = sizeof(float) * OBSERVATION,
                 action_bytes = sizeof(float) * (size_t)reference("batch0.action")->count;
    assert_int_equal(reference("batch%d.reward", step)->count, BATCH);
    for (size_t row = 0; row < BATCH; row++) {
        memcpy(batch->frames + 2 * row * row_bytes, field(step, "obs") + row * OBSERVATION, row_bytes);
        memcpy(batch->frames + (2 * row + 1) * row_bytes, field(step, "next_obs") + row * OBSERVATION, row_bytes);
        batch->rewards[row] = field(step, "reward")[row];
        batch->discounts[row] = (float)reference_scalar("gamma") * (1 - field(step, "terminated")[row]);
    }
    memcpy(batch->actions, field(step, "action"), action_bytes);
    const int32_t sets = rlc_noise_sets(agent->learner);
    if (sets > 1) memcpy(batch->noise, field(step, "noise"), action_bytes);
    if (sets > 0)
        memcpy(batch->noise + (ptrdiff_t)(sets - 1) * BATCH * ACTIONS, field(step, "next_noise"), action_bytes);
}

static void feed_episodes(rlcore_agent *agent, int32_t step)
{
    const float *rewards = field(step, "reward"), *done = field(step, "done");
    for (ptrdiff_t t = 0; t < reference("batch%d.reward", step)->count; t++) {
        const bool starts = t == 0 || done[t - 1] != 0;
        send(agent, starts ? RLC_BEGIN : RLC_CONTINUE, starts ? 0 : rewards[t - 1],
             field(step, "obs") + t * OBSERVATION, (const float[]){field(step, "action")[t], 0});
        if (done[t] != 0) send(agent, RLC_TERMINATE, rewards[t], NULL, NULL);
    }
    run_one_piece(agent);
}

/* The case gives the advantages, so they replace those that the round has prepared. */
static void feed_minibatch(rlcore_agent *agent, int32_t step)
{
    const ptrdiff_t size = agent->learner->encoder.spaces.action_size;
    for (ptrdiff_t row = 0; row < BATCH; row++) {
        float decision[ACTIONS + 1];
        memcpy(decision, field(step, "action") + row * size, sizeof(float) * (size_t)size);
        decision[size] = field(step, "old_log_prob")[row];
        send(agent, RLC_BEGIN, 0, field(step, "obs") + row * OBSERVATION, decision);
        send(agent, RLC_TERMINATE, 0, NULL, NULL);
    }
    run_until(agent, &rlc_shuffle_phase);
    const rlc_round *round = &rlc_on_policy_to_change(agent->learner)->round;
    memcpy(round->values, field(step, "old_value"), sizeof(float) * BATCH);
    memcpy(round->advantages, field(step, "advantage"), sizeof(float) * BATCH);
    memcpy(round->targets, field(step, "returns"), sizeof(float) * BATCH);
}

static float log_probability(const float *logits, float action)
{
    double sum = 0;
    for (int32_t i = 0; i < ACTIONS; i++) sum += exp((double)logits[i]);
    return (float)(logits[(int32_t)action] - log(sum));
}

static void feed_unrolls(rlcore_agent *agent, int32_t step)
{
    enum { LAST = 2 };
    const ptrdiff_t length = reference("batch%d.action", step)->shape[0],
                    width = reference("batch%d.action", step)->shape[1];
    const float *types = field(step, "step_type"), *rewards = field(step, "reward"), *observations = field(step, "obs");
    for (ptrdiff_t column = 0; column < width; column++) {
        bool open = false;
        for (ptrdiff_t at = column; at < length * width; at += width) {
            if (types[at] == LAST) continue;
            const float action = field(step, "action")[at];
            send(agent, open ? RLC_CONTINUE : RLC_BEGIN, rewards[at], observations + at * OBSERVATION,
                 (const float[]){action, log_probability(field(step, "behaviour_logits") + at * ACTIONS, action)});
            open = types[at + width] != LAST;
            if (!open) send(agent, RLC_TERMINATE, rewards[at + width], NULL, NULL);
        }
        const ptrdiff_t after = length * width + column;
        if (open) send(agent, RLC_TRUNCATE, rewards[after], observations + after * OBSERVATION, NULL);
    }
    rlc_on_policy *source = rlc_on_policy_to_change(agent->learner);
    source->plan.steps = source->rollout.closed_steps;
    run_one_piece(agent);
}

#define ADAM "learning_rate=lr beta1=beta1 beta2=beta2 optimizer_eps=eps "
#define DISCRETE "discrete_actions=3 "
#define CONTINUOUS "action_low=-1,-1,-1 action_high=1,1,1 "
#define REPLAY "batch_size=33 warmup_steps=0 replay_size=8 "
#define Q_NETWORKS "policy=q policy_target=q_target"
#define TWIN_CRITICS "critic=q1 critic_target=q1_target second_critic=q2 second_critic_target=q2_target "
#define EPISODES DISCRETE "max_episode_steps=200 normalise_advantages=false "
#define EPISODE_SETTINGS ADAM "gamma=gamma entropy_weight=ent_coef "
#define EPISODE_LOGS "loss=loss policy_loss=policy_loss entropy=entropy "
#define PPO "activation=tanh rollout_steps=33 batch_size=33 epochs=1 "
#define PPO_SETTINGS \
    ADAM "clip_range=clip_range entropy_weight=ent_coef value_weight=vf_coef max_gradient_norm=max_grad_norm "
#define PPO_LOGS                                                                                             \
    "loss=loss policy_loss=policy_loss value_loss=value_loss entropy=-entropy_loss gradient_norm=grad_norm " \
    "approx_kl=approx_kl clip_fraction=clip_fraction"
#define IMPALA DISCRETE "shared_network=true optimizer=rmsprop eps_inside_root=true unroll_length=13 lambda=1 "
#define IMPALA_SETTINGS                                                                              \
    "learning_rate=lr rmsprop_decay=decay optimizer_eps=eps gamma=gamma reward_clip=max_abs_reward " \
    "value_weight=baseline_coef entropy_weight=ent_coef"
#define IMPALA_NETWORK "policy.action=pi.0 policy.value=v.0 policy=torso"
/* The entropy is checked through the total, since its metric is a mean where the case has a sum. */
#define IMPALA_LOGS "loss=loss policy_loss=policy_loss value_loss=baseline_loss"

static const update_case cases[] = {
    {"dqn", "dqn", DISCRETE REPLAY "double_q=false", ADAM "tau=tau", Q_NETWORKS, "loss=loss", feed_transitions},
    {"dqn_hard_target", "dqn", DISCRETE REPLAY "double_q=false tau=1",
     ADAM "max_gradient_norm=max_grad_norm target_interval=target_period", Q_NETWORKS,
     "loss=loss gradient_norm=grad_norm", feed_transitions},
    {"double_dqn", "dqn", DISCRETE REPLAY "loss=huber", ADAM "tau=tau huber_delta=delta", Q_NETWORKS, "loss=loss",
     feed_transitions},
    {"ddpg", "ddpg", CONTINUOUS REPLAY "critic_activation=leaky_relu",
     "learning_rate=lr_actor critic_learning_rate=lr_critic beta1=beta1 beta2=beta2 optimizer_eps=eps tau=tau "
     "leaky_slope=slope",
     "policy=actor policy_target=actor_target critic=critic critic_target=critic_target",
     "critic_loss=critic_loss actor_loss=actor_loss", feed_transitions},
    {"td3", "td3", CONTINUOUS REPLAY,
     ADAM "tau=tau policy_delay=policy_delay target_noise=target_policy_noise target_noise_clip=target_noise_clip",
     TWIN_CRITICS "policy=actor policy_target=actor_target", "critic_loss=critic_loss actor_loss=actor_loss",
     feed_transitions},
    {"sac", "sac", CONTINUOUS REPLAY "entropy_weight=1", ADAM "tau=tau target_entropy=target_entropy",
     TWIN_CRITICS "policy.action=mean.0 policy.log_std=log_std.0 policy=torso entropy.log_alpha=log_alpha",
     "critic_loss=critic_loss actor_loss=actor_loss alpha_loss=alpha_loss alpha=alpha", feed_transitions},
    {"reinforce", "reinforce", EPISODES "episodes_per_update=1", EPISODE_SETTINGS, "policy=pi", EPISODE_LOGS,
     feed_episodes},
    {"vpg_mean", "vpg", EPISODES "episodes_per_update=4 baseline=mean", EPISODE_SETTINGS, "policy=pi", EPISODE_LOGS,
     feed_episodes},
    {"vpg_value", "vpg", EPISODES "episodes_per_update=4", EPISODE_SETTINGS "critic_learning_rate=lr_value",
     "policy=pi critic=v", EPISODE_LOGS "value_loss=value_loss", feed_episodes},
    {"ppo", "ppo", DISCRETE PPO, PPO_SETTINGS, "policy=pi critic=v", PPO_LOGS, feed_minibatch},
    {"ppo_continuous", "ppo", CONTINUOUS PPO, PPO_SETTINGS "value_clip=clip_range_vf",
     "policy.log_std=log_std policy=pi critic=v", PPO_LOGS, feed_minibatch},
    {"impala", "impala", IMPALA, IMPALA_SETTINGS, IMPALA_NETWORK, IMPALA_LOGS, feed_unrolls},
    {"impala_unclipped", "impala", IMPALA "unclipped_vtrace=true", IMPALA_SETTINGS, IMPALA_NETWORK, IMPALA_LOGS,
     feed_unrolls},
};

static const update_case *current;

static void check_whole_and_in_chunks(rlcore_context *context)
{
    check_update_case(context, current, "chunk_size=256");
    check_update_case(context, current, "chunk_size=7");
    check_update_case(context, current, "chunk_size=7 shards=3");
}

static void test_case(void **state)
{
    current = *state;
    for_each_kernel_set(true, check_whole_and_in_chunks);
#ifdef __linux__ /* the fixture guards its memory with mmap */
    rlcore_context *context = device_context("cuda");
    check_whole_and_in_chunks(context);
    close_device_context(context);
#endif
}

static void test_no_case_is_left_out(void **state)
{
    (void)state;
    assert_null(reference_case_name("updates", RLC_COUNT_OF(cases)));
}

int main(void)
{
    struct CMUnitTest tests[RLC_COUNT_OF(cases) + 1] = {cmocka_unit_test(test_no_case_is_left_out)};
    for (int32_t i = 0; i < RLC_COUNT_OF(cases); i++)
        tests[i + 1] =
            (struct CMUnitTest){.name = cases[i].name, .test_func = test_case, .initial_state = (void *)&cases[i]};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
