unit_tests += {
  'algos_exploration': files('test_exploration.c'),
  'algos_learning': files('test_learning.c', 'tasks.c'),
  'algos_targets': files('test_targets.c'),
}
reference_tests += {
  'reference_updates': files('test_reference_updates.c', 'update_case.c') + (host_machine.system() == 'linux' ? tested_device : []),
}
