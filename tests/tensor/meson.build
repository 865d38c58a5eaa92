reference_tests += {'ops_reference': files('ops_reference.c')}
