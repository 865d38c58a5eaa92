agent_harness = files('harness.c')

reference_tests += {'reference_updates': [files('test_reference_updates.c', 'update_case.c'), agent_harness]}
