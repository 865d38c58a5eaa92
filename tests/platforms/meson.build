# The suite `portable`, which check.sh runs on each platform. Many of the other tests need POSIX, or are slow there.
portable_tests = [
  'base_text',
  'kernels',
  'layers_reference',
  'ops_reference',
  'reference_updates',
]
# WebAssembly has only one floating-point mode.
portable_tests += on_web ? [] : ['base_float_mode']

# These fork, map memory or replace system calls, so Windows cannot run them. test_system.c tries its files instead.
posix_tests = [
  'checkpoint_share',
  'device_agents',
  'device_faults',
  'device_files',
  'device_learning',
  'device_networks',
  'device_reference',
  'log',
  'memory_limit',
  'replace',
  'resume',
  'save_faults',
  'snapshot',
  'trainer_folder',
]

# Emscripten's optimiser would take longer over each program than its tests do.
quick_link = on_web ? ['-O1'] : []

# check.sh runs these two itself, in empty folders.
portable_programs = [
  executable('recorded', 'recorded.c', dependencies: rlcore_dep, link_args: quick_link),
  executable('test_system', 'test_system.c', dependencies: test_dep, link_args: quick_link),
]
