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

# Emscripten's optimiser would take longer over each program than its tests do.
quick_link = on_web ? ['-O1'] : []

# check.sh runs these two itself, in empty folders.
portable_programs = [
  executable('recorded', 'recorded.c', dependencies: rlcore_dep, link_args: quick_link),
  executable('test_system', 'test_system.c', dependencies: test_dep, link_args: quick_link),
]
