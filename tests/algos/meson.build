agent_harness = files('harness.c')
agent_cases = [agent_harness, files('cases.c', 'counting.c', 'game.c')]

reference_tests += {'reference_updates': [files('test_reference_updates.c', 'update_case.c'), agent_harness]}

foreach topic : ['actors', 'contract', 'creation', 'determinism', 'exploration', 'faults', 'host', 'inputs', 'memory',
                 'policy', 'schedule', 'targets']
  unit_tests += {'agent_' + topic: [files('test_' + topic + '.c'), agent_cases]}
endforeach
unit_tests += {'estimate': files('test_estimate.c')}
unit_tests += {'agent_learning': [files('test_learning.c', 'tasks.c'), agent_harness]}

thread_tests += {'agent_threads': [files('test_threads.c'), agent_cases]}

test('promises', find_program('promises.sh'), args: meson.project_source_root(), suite: 'project')
