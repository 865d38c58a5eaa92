unit_tests += {
  'envs_arena': files('test_arena.c'),
  'envs_builtin': files('test_builtin.c', 'snapshot.c'),
  'envs_custom': files('test_custom.c', 'snapshot.c'),
  'envs_games': files('test_games.c'),
}
reference_tests += {'envs_reference': files('test_reference.c')}
