foreach topic : ['config', 'context', 'float_mode', 'maths', 'random', 'spaces', 'state', 'text']
  unit_tests += {'base_' + topic: files('test_' + topic + '.c')}
endforeach
thread_tests += {'workers': files('test_workers.c')}
