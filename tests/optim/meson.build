unit_tests += {'optimizer': files('test_optimizer.c') + nn_fixtures}
reference_tests += {'optim_reference': files('test_reference.c') + nn_fixtures}
