agent_support = static_library('agent_support', 'cases.c', 'counting.c', 'game.c', 'harness.c', dependencies: test_dep)
test_dep = declare_dependency(link_with: agent_support, dependencies: test_dep)

reference_tests += {'reference_updates': files('test_reference_updates.c', 'update_case.c')}

foreach topic : ['actors', 'contract', 'creation', 'determinism', 'exploration', 'faults', 'host', 'inputs', 'memory',
                 'messages', 'policy', 'schedule', 'targets']
  unit_tests += {'agent_' + topic: files('test_' + topic + '.c')}
endforeach
unit_tests += {'estimate': files('test_estimate.c')}
unit_tests += {'agent_learning': files('test_learning.c', 'tasks.c')}

thread_tests += {'agent_threads': files('test_threads.c')}

test('promises', find_program('promises.sh'), args: meson.project_source_root(), suite: 'project')
