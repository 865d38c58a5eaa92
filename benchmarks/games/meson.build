games = static_library('games',
  'game.c', 'host.c', 'patch.c', 'scoring.c', 'teacher.c', 'teaching.c', 'trial.c', 'world.c',
  'courier.c', 'duel.c', 'hovercraft.c', 'kiln.c', 'orchard.c', 'turret.c',
  'battery.c', 'cannon.c', 'cave.c', 'harvester.c', 'mole.c', 'tram.c',
  'arena.c', 'arena_lists.c', 'arena_nearest.c', 'targets.c', 'vault.c',
  'solved.c', 'solved_rules.c',
  include_directories: private_include, # for the arena's rules
)

# Whatever uses this chooses which build of rlcore to link.
games_dep = declare_dependency(include_directories: [public_include, '.'], link_with: games, dependencies: maths)

if wanted['benchmarks'].allowed()
  executable('bench_games', 'main.c', 'arguments.c',
    link_with: rlcore_static,
    dependencies: [games_dep, library_dependencies],
  )
  executable('bench_teaching', 'teaching_main.c', 'arguments.c',
    link_with: rlcore_static,
    dependencies: [games_dep, library_dependencies],
  )
  executable('bench_solved', 'solved_main.c', 'arguments.c',
    link_with: rlcore_static,
    dependencies: [games_dep, library_dependencies],
  )
  executable('bench_hold', 'hold.c', 'arguments.c', '../host/loop.c',
    dependencies: timing_dep,
    include_directories: include_directories('../host', '../../examples'),
  )
endif
