foreach topic : ['changed_schedules', 'faults', 'piece_timing', 'schedule']
  unit_tests += {'learner_' + topic: files('test_' + topic + '.c')}
endforeach
unit_tests += {'learner_slices': [files('test_slices.c'), fake_clock]}
thread_tests += {'shards': [files('test_shards.c'), fake_clock]}
