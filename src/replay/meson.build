sources += files(
  'handles.c',
  'pool.c',
  'priorities.c',
  'replay.c',
  'returns.c',
  'rollout.c',
  'turn.c',
)
