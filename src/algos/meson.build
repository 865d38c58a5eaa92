sources += files(
  'list.c',
  'off_policy/batch.c',
  'off_policy/q_critic.c',
  'off_policy/replay_source.c',
  'off_policy/settings.c',
  'on_policy/episodic.c',
  'on_policy/minibatches.c',
  'on_policy/policy_gradient.c',
  'on_policy/rollout_source.c',
  'on_policy/round.c',
  'on_policy/round_phases.c',
  'on_policy/settings.c',
)

foreach line : import('fs').read('../policy/algorithm_list.h').split('\n')
  if line.strip().startswith('X(')
    sources += files(line.split('(')[1].split(',')[0] + '.c')
  endif
endforeach
