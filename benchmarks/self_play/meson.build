executable('bench_self_play', 'main.c', 'tournament.c', '../games/arguments.c',
  include_directories: [public_include, include_directories('../games')],
  link_with: rlcore_static,
  dependencies: [library_dependencies, maths],
)
