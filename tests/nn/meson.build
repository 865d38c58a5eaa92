nn_fixtures = files('fixtures.c')
unit_tests += {
  'fading': files('test_fading.c'),
  'image_ops': files('test_image_ops.c') + nn_fixtures,
  'inference': files('test_inference.c') + nn_fixtures,
  'initialisers': files('test_initialisers.c') + nn_fixtures,
  'lstm': files('test_lstm.c') + nn_fixtures,
  'network': files('test_network.c') + nn_fixtures,
  'normaliser': files('test_normaliser.c'),
  'shortcuts': files('test_shortcuts.c') + nn_fixtures,
  'torsos': files('test_torsos.c') + nn_fixtures,
  'winograd': files('test_winograd.c') + nn_fixtures,
}
reference_tests += {
  'entry_ops': files('test_entry_ops.c') + nn_fixtures,
  'layers_reference': files('test_layers_reference.c') + nn_fixtures,
}
thread_tests += {'torso_threads': files('test_threads.c') + nn_fixtures}
