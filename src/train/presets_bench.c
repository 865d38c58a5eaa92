/* Fixed amounts of work for timing, matched to other libraries' benchmarks. Nothing is evaluated along the way. */
#include "train/presets.h"
#include "train/presets_plain.h"

/* RLtools' Pendulum benchmarks. */
#define PENDULUM "hidden=64,64 activation=relu learning_rate=1e-3 optimizer_eps=1e-8 max_gradient_norm=0 "
#define OFF_POLICY                                                                                      \
    PENDULUM "gamma=0.99 total_steps=10000 replay_size=10000 warmup_steps=100 batch_size=100 n_step=1 " \
             "update_interval=1 updates_per_interval=1 tau=0.005 "

#define TIMED "eval_every=0 keep=last stop_at_mark=false mark_on=eval_return "

const rlc_preset rlc_bench_presets[] = {
    {"bench-sac", "Benchmark: 10,000 steps of SAC on Pendulum", "sac", "Pendulum-v1",
     RLC_PLAIN_SAC OFF_POLICY "entropy_weight=0.5 learn_entropy_weight=true", TIMED "mark=-200"},

    {"bench-td3", "Benchmark: 10,000 steps of TD3 on Pendulum", "td3", "Pendulum-v1",
     RLC_PLAIN_TD3 OFF_POLICY "policy_delay=2 noise=0.1 target_noise=0.2 target_noise_clip=0.5", TIMED "mark=-200"},

    /* 75 rounds of 2 epochs of 16 batches. */
    {"bench-ppo", "Benchmark: 307,200 steps of PPO on Pendulum", "ppo", "Pendulum-v1",
     RLC_PLAIN_PPO PENDULUM
     "slots=4 rollout_steps=4096 total_steps=307200 epochs=2 batch_size=256 shared_network=false "
     "initial_deviation=2 entropy_weight=0 gamma=0.9 lambda=0.95 clip_range=0.2",
     TIMED "max_updates=2400 mark=-200"},

    /* Many slots and few passes, as a GPU's recipes have them. */
    {"bench-crowd", "Benchmark: 2,097,152 steps of PPO on 256 copies of CartPole", "ppo", "CartPole-v1",
     RLC_PLAIN_PPO "slots=256 rollout_steps=8192 total_steps=2097152 epochs=2 batch_size=1024 hidden=64,64 "
                   "activation=relu shared_network=false learning_rate=1e-3 max_gradient_norm=0.5 entropy_weight=0.01",
     TIMED "mark=475"},

    /* The RL Baselines3 Zoo's settings. There the target is copied between bursts, and epsilon falls from step 0. */
    {"bench-dqn", "Benchmark: 50,000 steps of DQN on CartPole", "dqn", "CartPole-v1",
     RLC_PLAIN_DQN
     "hidden=256,256 activation=relu total_steps=50000 gamma=0.99 learning_rate=2.3e-3 batch_size=64 "
     "replay_size=100000 warmup_steps=1000 update_interval=256 updates_per_interval=128 tau=1 target_interval=128 "
     "double_q=false n_step=1 loss=huber max_gradient_norm=10 epsilon_start=0.88 epsilon_end=0.04 "
     "epsilon_duration=7000",
     TIMED "mark=475"},

    {0},
};
