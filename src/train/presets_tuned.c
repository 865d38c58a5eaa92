/* Presets that are tuned for the least time to their marks. Each stops there, or else at its total_steps. */
#include "train/presets.h"
#include "train/presets_plain.h"

#define UNTIL(mark) "mark_on=eval_return mark=" #mark " "

/* Where a rare failed episode decides the mean, 100 episodes understate its error. */
#define CAUTIOUS "mark_margin=7 "

#define DQN RLC_PLAIN_DQN "double_q=true max_gradient_norm=10 "

/* The lag is left to suit the rounds, for whoever adds actors. */
#define PPO RLC_PLAIN_PPO "max_gradient_norm=0.5 optimizer_eps=1e-5 max_policy_lag=-1 "

const rlc_preset rlc_tuned_presets[] = {
    {"dqn-cartpole", "DQN balances CartPole", "dqn", "CartPole-v1",
     DQN "total_steps=200000 hidden=32 dueling=true normalise_observations=true n_step=13 learning_rate=0.015 "
         "update_interval=8 tau=0.05 epsilon_duration=1400 epsilon_end=0.06 warmup_steps=500 batch_size=32 "
         "reward_scale=0.35",
     UNTIL(475) "eval_every=500"},

    {"reinforce-cartpole", "REINFORCE balances CartPole", "reinforce", "CartPole-v1",
     RLC_PLAIN_REINFORCE
     "total_steps=3000000 hidden=32 learning_rate=1e-2 normalise_advantages=true episodes_per_update=4 "
     "entropy_weight=0 max_episode_steps=500",
     UNTIL(475) "eval_every=4000"},

    {"vpg-cartpole", "The policy gradient with a learned baseline balances CartPole", "vpg", "CartPole-v1",
     RLC_PLAIN_VPG "total_steps=3000000 hidden=32 learning_rate=1e-2 normalise_advantages=true episodes_per_update=2 "
                   "entropy_weight=0 max_episode_steps=500",
     UNTIL(475) "eval_every=2000"},

    /* This one keeps the defaults, which hold it steady when actors lag. */
    {"impala-cartpole", "IMPALA balances CartPole", "impala", "CartPole-v1",
     "total_steps=3000000 hidden=32,32 slots=8 unroll_length=20 unrolls_per_update=8 learning_rate=3e-3",
     UNTIL(475) "eval_every=4000"},

    {"ppo-cartpole", "PPO balances CartPole", "ppo", "CartPole-v1",
     PPO "total_steps=500000 hidden=32 slots=8 normalise_observations=true normalise_rewards=true learning_rate=0.009 "
         "rollout_steps=192 batch_size=64 epochs=3 gamma=0.987 lambda=0.92 clip_range=0.3",
     UNTIL(475) "eval_every=2000"},

    {"pqn-cartpole", "PQN balances CartPole", "pqn", "CartPole-v1",
     RLC_PLAIN_PQN "total_steps=500000 slots=16 normalise_observations=true normalise_rewards=true centre_returns=true "
                   "dueling=true gamma=0.98 learning_rate=0.003 max_gradient_norm=10 rollout_steps=512 epochs=3 "
                   "lambda=0.8 action_gap=0.8 "
                   "epsilon_end=0.15 epsilon_duration=5000",
     UNTIL(475) "eval_every=2000"},

    {"ddpg-pendulum", "DDPG swings up Pendulum", "ddpg", "Pendulum-v1",
     RLC_PLAIN_DDPG
     "total_steps=60000 hidden=32,32 slots=8 n_step=2 learning_rate=0.007 update_interval=2 tau=0.05 gamma=0.96 "
     "warmup_steps=1200 batch_size=32 noise=0.2 reward_scale=0.18",
     UNTIL(-200) "eval_every=320"},

    {"td3-pendulum", "TD3 swings up Pendulum", "td3", "Pendulum-v1",
     RLC_PLAIN_TD3 "total_steps=60000 hidden=32,32 slots=8 learning_rate=0.006 update_interval=2 tau=0.075 gamma=0.95 "
                   "warmup_steps=1100 batch_size=32 noise=0.35 reward_scale=0.2",
     UNTIL(-200) "eval_every=450"},

    {"sac-pendulum", "SAC swings up Pendulum", "sac", "Pendulum-v1",
     RLC_PLAIN_SAC
     "total_steps=60000 hidden=32,32 slots=8 n_step=2 learning_rate=0.013 update_interval=4 tau=0.07 gamma=0.95 "
     "warmup_steps=1100 batch_size=32 entropy_weight=0.04 reward_scale=0.085",
     UNTIL(-200) "eval_every=450"},

    {"ppo-pendulum", "PPO swings up Pendulum", "ppo", "Pendulum-v1",
     PPO "total_steps=1000000 hidden=32,32 slots=16 learning_rate=0.0033 rollout_steps=2160 batch_size=144 epochs=6 "
         "gamma=0.96 lambda=0.88 initial_deviation=0.8 reward_scale=0.085",
     UNTIL(-200) "eval_every=4320"},

    {"dqn-acrobot", "DQN swings up Acrobot", "dqn", "Acrobot-v1",
     DQN "total_steps=300000 hidden=64,64 learning_rate=1e-3 n_step=5 update_interval=4 epsilon_duration=8000 tau=0.02",
     UNTIL(-100) CAUTIOUS "eval_every=2000"},

    {"ppo-acrobot", "PPO swings up Acrobot", "ppo", "Acrobot-v1",
     PPO "total_steps=1000000 hidden=32,32 slots=8 rollout_steps=1024 batch_size=128 epochs=4 lambda=0.94 "
         "learning_rate=3e-3 entropy_weight=0 normalise_observations=true reward_scale=0.05",
     UNTIL(-100) CAUTIOUS "eval_every=4096"},

    {"dqn-mountaincar", "DQN drives MountainCar up the hill", "dqn", "MountainCar-v0",
     DQN "total_steps=500000 hidden=32,32 dueling=true normalise_observations=true replay_size=50000 n_step=11 "
         "learning_rate=0.004 update_interval=18 tau=0.09 batch_size=32 reward_scale=0.06 epsilon_start=0.09 "
         "epsilon_end=0.01 epsilon_duration=10000",
     UNTIL(-115) CAUTIOUS "eval_every=2000"},

    {"td3-mountaincar-continuous", "TD3 drives MountainCarContinuous up the hill", "td3", "MountainCarContinuous-v0",
     RLC_PLAIN_TD3 "total_steps=300000 hidden=64,64 learning_rate=1e-3 n_step=8 update_interval=4 warmup_steps=1000 "
                   "noise_type=ornstein_uhlenbeck noise=0.8 noise_theta=0.03 normalise_observations=true",
     UNTIL(90) "eval_every=2000"},

    {"impala-catch-pixels", "IMPALA plays Catch from 84 x 84 pixels", "impala", "CatchPixels-v0",
     RLC_PLAIN_IMPALA
     "total_steps=200000 torso=shallow hidden=512 activation=relu shared_network=true slots=8 unroll_length=9 "
     "unrolls_per_update=8 optimizer=adam learning_rate=5e-4 entropy_weight=0.01 max_policy_lag=-1",
     UNTIL(0.9) "eval_every=1440"},

    {"ppo-cartpole-memory", "PPO with an LSTM balances CartPole without seeing its velocities", "ppo",
     "CartPoleNoVelocity-v1",
     PPO
     "total_steps=2000000 hidden=32 lstm_size=32 slots=8 rollout_steps=1024 unroll_length=16 batch_size=256 epochs=6 "
     "gamma=0.98 lambda=0.9 learning_rate=3e-3 entropy_weight=0 normalise_observations=true normalise_rewards=true "
     "initialiser=pytorch", /* a velocity needs only the step before, so forget gates that start open slow it down */
     UNTIL(400) "eval_every=8192"},

    /* The others name every setting. This one shows what the defaults do with lists; its mark is 0.9 of a script's. */
    {"ppo-arena", "PPO with default settings gathers and dodges in a crowd, seen as lists", "ppo", "Arena-v0",
     "total_steps=3000000 slots=16",
     UNTIL(15.7) "eval_every=100000 eval_screen=0 eval_episodes=100 final_episodes=1000"},

    {0},
};
