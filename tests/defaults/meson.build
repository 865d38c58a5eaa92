# What an agent does with nothing set but its spaces and slots. These train for seconds, so they are a suite of their own.
playing = static_library('playing', 'figures.c', 'run.c', 'tasks.c', dependencies: test_dep)

wanted_here = on_mingw or not (on_windows or on_web)
foreach topic : ['adoption', 'crowds', 'deviations', 'games', 'glitches', 'lasting', 'matches', 'pendulum', 'rewards',
                 'slips', 'teaching', 'units']
  program = executable('test_defaults_' + topic, 'test_@0@.c'.format(topic),
    link_with: playing,
    dependencies: [test_dep, games_dep],
    build_by_default: wanted_here,
  )
  if wanted_here
    test('defaults_' + topic, program, suite: 'learning', timeout: 900)
  endif
endforeach
