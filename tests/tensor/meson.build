unit_tests += {
  'gradients': files('gradients.c'),
  'kernels': files('kernels.c'),
  'ops': files('ops.c'),
  'tape': files('tape.c'),
}
reference_tests += {'ops_reference': files('ops_reference.c')}
