examples = [
  'crowd',
  'custom_algorithm',
  'ddpg_bounds',
  'dqn_own_loop',
  'game_loop',
  'impala_actor_thread',
  'ppo_masks',
  'reinforce_probabilities',
  'sac_trainer',
  'td3_ship_policy',
  'vpg_callbacks',
]

foreach name : examples
  executable(name, name + '.c', dependencies: [rlcore_dep, maths, threads])
endforeach
