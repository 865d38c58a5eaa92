/* Presets that are tuned for the least time to their marks. Each stops there, or else at its total_steps. */
#include "train/presets.h"

#define UNTIL(mark) "mark_on=eval_return mark=" #mark " "

const rlc_preset rlc_tuned_presets[] = {
    {"dqn-cartpole", "DQN balances CartPole", "dqn", "CartPole-v1",
     "total_steps=200000 hidden=64,64 learning_rate=2e-3 n_step=5 update_interval=2 warmup_steps=500 "
     "epsilon_duration=3000 tau=0.02",
     UNTIL(475) "eval_every=500"},

    {"reinforce-cartpole", "REINFORCE balances CartPole", "reinforce", "CartPole-v1",
     "total_steps=3000000 hidden=32 learning_rate=1e-2 normalise_advantages=true episodes_per_update=4 "
     "entropy_weight=0 max_episode_steps=500",
     UNTIL(475) "eval_every=4000"},

    {"vpg-cartpole", "The policy gradient with a learned baseline balances CartPole", "vpg", "CartPole-v1",
     "total_steps=3000000 hidden=32 learning_rate=1e-2 normalise_advantages=true episodes_per_update=2 "
     "entropy_weight=0 max_episode_steps=500",
     UNTIL(475) "eval_every=2000"},

    {"impala-cartpole", "IMPALA balances CartPole", "impala", "CartPole-v1",
     "total_steps=3000000 hidden=32,32 slots=8 unroll_length=20 unrolls_per_update=8 learning_rate=3e-3",
     UNTIL(475) "eval_every=4000"},

    {"ppo-cartpole", "PPO balances CartPole", "ppo", "CartPole-v1",
     "total_steps=500000 hidden=32,32 slots=8 rollout_steps=512 batch_size=128 epochs=8 gamma=0.98 lambda=0.8 "
     "learning_rate=3e-3 entropy_weight=0",
     UNTIL(475) "eval_every=1024"},

    {"ddpg-pendulum", "DDPG swings up Pendulum", "ddpg", "Pendulum-v1",
     "total_steps=60000 hidden=64,64 gamma=0.98 learning_rate=2e-3 n_step=3 warmup_steps=500 tau=0.02 noise=0.2",
     UNTIL(-200) "eval_every=400"},

    {"td3-pendulum", "TD3 swings up Pendulum", "td3", "Pendulum-v1",
     "total_steps=60000 hidden=64,64 gamma=0.98 learning_rate=3e-3 n_step=3 warmup_steps=500 tau=0.03 noise=0.2",
     UNTIL(-200) "eval_every=400"},

    {"sac-pendulum", "SAC swings up Pendulum", "sac", "Pendulum-v1",
     "total_steps=60000 hidden=64,64 gamma=0.98 learning_rate=3e-3 n_step=3 warmup_steps=500 tau=0.02 "
     "entropy_weight=0.2",
     UNTIL(-200) "eval_every=400"},

    {"ppo-pendulum", "PPO swings up Pendulum", "ppo", "Pendulum-v1",
     "total_steps=1000000 hidden=64,64 slots=8 rollout_steps=2048 batch_size=128 epochs=6 gamma=0.9 lambda=0.95 "
     "learning_rate=2e-3 entropy_weight=0 reward_scale=0.1",
     UNTIL(-200) "eval_every=4096"},

    {"dqn-acrobot", "DQN swings up Acrobot", "dqn", "Acrobot-v1",
     "total_steps=300000 hidden=64,64 learning_rate=1e-3 n_step=5 update_interval=4 epsilon_duration=8000 tau=0.02",
     UNTIL(-100) "eval_every=2000"},

    {"ppo-acrobot", "PPO swings up Acrobot", "ppo", "Acrobot-v1",
     "total_steps=1000000 hidden=32,32 slots=8 rollout_steps=1024 batch_size=128 epochs=4 lambda=0.94 "
     "learning_rate=3e-3 entropy_weight=0 normalise_observations=true normalise_rewards=true",
     UNTIL(-100) "eval_every=4096"},

    {"dqn-mountaincar", "DQN drives MountainCar up the hill", "dqn", "MountainCar-v0",
     "total_steps=500000 hidden=64,64 gamma=0.99 learning_rate=2e-3 n_step=5 update_interval=4 replay_size=20000 "
     "epsilon_duration=10000 tau=0.02 normalise_observations=true",
     UNTIL(-115) "eval_every=2000"},

    {"td3-mountaincar-continuous", "TD3 drives MountainCarContinuous up the hill", "td3", "MountainCarContinuous-v0",
     "total_steps=300000 hidden=64,64 learning_rate=1e-3 n_step=8 update_interval=4 warmup_steps=0 "
     "noise_type=ornstein_uhlenbeck noise=0.8 noise_theta=0.03 normalise_observations=true",
     UNTIL(90) "eval_every=2000"},

    {"impala-catch-pixels", "IMPALA plays Catch from 84 x 84 pixels", "impala", "CatchPixels-v0",
     "total_steps=200000 torso=shallow hidden=512 activation=relu shared_network=true slots=8 unroll_length=9 "
     "unrolls_per_update=8 optimizer=adam learning_rate=5e-4",
     UNTIL(0.9) "eval_every=1440"},

    {"ppo-cartpole-memory", "PPO with an LSTM balances CartPole without seeing its velocities", "ppo",
     "CartPoleNoVelocity-v1",
     "total_steps=2000000 hidden=32 lstm_size=32 slots=8 rollout_steps=1024 unroll_length=16 batch_size=256 epochs=6 "
     "gamma=0.98 lambda=0.9 learning_rate=3e-3 entropy_weight=0 normalise_observations=true normalise_rewards=true",
     UNTIL(400) "eval_every=8192"},

    {0},
};
