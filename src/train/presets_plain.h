/* Each algorithm as its textbook has it. A preset starts from one of these and overrides what it needs, as a later
 * pair wins. They name every setting but the spaces and the seed, so that no change of a default reaches a preset. */
#ifndef RLC_TRAIN_PRESETS_PLAIN_H
#define RLC_TRAIN_PRESETS_PLAIN_H

/* None of the defaults' helps: raw inputs and rewards, constant rates, and no clipping. */
#define RLC_UNAIDED                                                                                           \
    "normalise_observations=false normalise_rewards=false centre_returns=false reward_scale=1 reward_clip=0 " \
    "learning_rate_half_life=0 learning_rate_end=1 learning_rate_schedule=linear max_gradient_norm=0 "        \
    "layer_norm=false max_policy_lag=0 "

#define RLC_PLAIN_AGENT                                                                                                \
    RLC_UNAIDED "frame_stack=1 torso=none hidden=64,64 leaky_slope=0.01 lstm_size=0 slots=1 players=1 gamma=0.99 "     \
                "total_steps=100000 chunk_size=0 shards=0 actors=0 actor_queue=256 optimizer=adam learning_rate=1e-3 " \
                "beta1=0.9 beta2=0.999 optimizer_eps=1e-8 weight_decay=0 momentum=0 rmsprop_decay=0.99 "               \
                "eps_inside_root=false "

#define RLC_PLAIN_CRITIC "critic_hidden= critic_activation=same critic_layer_norm=false "

#define RLC_PLAIN_OFF_POLICY                                                                             \
    RLC_PLAIN_AGENT "activation=relu initialiser=pytorch replay_size=100000 n_step=1 warmup_steps=1000 " \
                    "warmup_episodes=0 update_interval=1 update_unit=steps updates_per_interval=1 "      \
                    "max_due_updates=1000 tau=0.01 "

#define RLC_PLAIN_DQN                                                                                          \
    RLC_PLAIN_OFF_POLICY                                                                                       \
    "batch_size=64 target_interval=1 dueling=false double_q=false loss=mse huber_delta=1 recent_replay=false " \
    "prioritised_replay=false priority_alpha=0.6 priority_beta=0.4 warmup_epsilon=1 epsilon_start=1 "          \
    "epsilon_end=0.05 epsilon_schedule=linear epsilon_duration=0 epsilon_unit=steps epsilon_decay=0.5 "        \
    "epsilon_hold=1 action_gap=0 "

#define RLC_PLAIN_CONTINUOUS RLC_PLAIN_OFF_POLICY RLC_PLAIN_CRITIC "batch_size=100 critic_learning_rate=0 "

#define RLC_PLAIN_DDPG RLC_PLAIN_CONTINUOUS "target_interval=1 noise=0.2 noise_type=gaussian noise_theta=0.15 "

#define RLC_PLAIN_TD3                                                                                      \
    RLC_PLAIN_CONTINUOUS "noise=0.1 noise_type=gaussian noise_theta=0.15 policy_delay=2 target_noise=0.2 " \
                         "target_noise_clip=0.5 "

#define RLC_PLAIN_SAC \
    RLC_PLAIN_CONTINUOUS "target_interval=1 entropy_weight=1 learn_entropy_weight=true target_entropy=-1 "

#define RLC_PLAIN_ON_POLICY                                                                        \
    RLC_PLAIN_AGENT "activation=tanh initialiser=orthogonal entropy_weight=0 initial_deviation=1 " \
                    "extra_buffer_steps=0 "

#define RLC_PLAIN_REINFORCE                                                                  \
    RLC_PLAIN_ON_POLICY "episodes_per_update=1 updates_per_round=1 max_episode_steps=10000 " \
                        "normalise_advantages=false importance_weights=false "

#define RLC_PLAIN_VPG RLC_PLAIN_REINFORCE RLC_PLAIN_CRITIC "critic_learning_rate=0.01 baseline=value lambda=1 "

#define RLC_PLAIN_ACTOR_CRITIC \
    RLC_PLAIN_ON_POLICY RLC_PLAIN_CRITIC "value_weight=0.5 shared_network=false unroll_length=20 "

#define RLC_PLAIN_IMPALA \
    RLC_PLAIN_ACTOR_CRITIC "lambda=1 unrolls_per_update=4 clip_rho=1 clip_pg_rho=1 unclipped_vtrace=false "

#define RLC_PLAIN_PQN                                                                                            \
    RLC_PLAIN_AGENT                                                                                              \
    "activation=relu initialiser=pytorch layer_norm=true dueling=false extra_buffer_steps=0 rollout_steps=1024 " \
    "epochs=2 batch_size=128 lambda=0.65 unroll_length=20 action_gap=0 tau=1 epsilon_start=1 epsilon_end=0.05 "  \
    "epsilon_duration=0 epsilon_hold=1 "

#define RLC_PLAIN_PPO                                                                                             \
    RLC_PLAIN_ACTOR_CRITIC "lambda=0.95 rollout_steps=1024 epochs=10 batch_size=128 clip_range=0.2 value_clip=0 " \
                           "max_kl=0 normalise_advantages=true magnet_weight=0 "

#endif
