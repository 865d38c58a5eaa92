# The tests read JSON with another parser than the library's.
jansson = dependency('jansson')

# The tests compare other kernel sets with this one: `portable`, unless the option `kernels` leaves it out.
foreach name : ['unfused', 'simd128', 'neon', 'avx512', 'avx2', 'portable']
  if set_flags.has_key(name) and chosen_sets.contains(name)
    plainest_set = name
  endif
endforeach

test_support = static_library('test_support',
  'support/allocator.c',
  'support/checks.c',
  'support/kernel_sets.c',
  'support/reference.c',
  c_args: [
    '-DREFERENCE_DIR="@0@"'.format(meson.current_source_dir() / 'reference'),
    '-DPLAINEST_SET="@0@"'.format(plainest_set),
  ],
  include_directories: [private_include, '.'],
  dependencies: [cmocka, jansson],
)
test_dep = declare_dependency(
  include_directories: [private_include, '.'],
  link_with: [test_support, rlcore_static],
  dependencies: [cmocka, jansson, library_dependencies, xxhash],
)

# MinGW has enough of POSIX for most of the tests.
on_mingw = on_windows and cc.get_id() == 'gcc'

# Each folder adds its programs as name: sources. Those in reference_tests form the suite `reference`, and those in
# thread_tests the suite `threads`, which also runs under ThreadSanitizer.
unit_tests = {}
reference_tests = {}
thread_tests = {}

scratch = files('support/scratch.c') + (on_windows ? [] : files('support/child_posix.c'))
rest = files('support/rest.c')
faults = files('support/faults.c')

subdir('host')
subdir('base')
subdir('tensor')
subdir('nn')
subdir('device')
subdir('optim')
subdir('replay')
subdir('io')
subdir('policy')
subdir('learner')
subdir('algos')
subdir('agent')
subdir('envs')
subdir('train')
subdir('defaults')
subdir('tools')
if is_variable('report_dep') and report_dep.found()
  subdir('report')
endif
subdir('fuzz')
subdir('platforms')
subdir('guest')

# The unit tests that ask a context for OpenBLAS. No other runs differently in a build without it.
blas_tests = ['agent_needs', 'base_context', 'gradients', 'lstm', 'network']

test_programs = []
foreach suite, programs : {'unit': unit_tests, 'reference': reference_tests, 'threads': thread_tests}
  foreach name, program_sources : programs
    portable = name in portable_tests
    wanted_here = portable or not (on_windows or on_web) or (on_mingw and name not in posix_tests)
    program = executable('test_' + name, program_sources,
      dependencies: test_dep,
      link_args: [quick_link, on_mingw and not portable ? ['-static', '-pthread'] : []],
      build_by_default: wanted_here,
    )
    test_programs += wanted_here ? [program] : []
    portable_programs += portable ? [program] : []
    if wanted_here
      suites = [suite] + (portable ? ['portable'] : []) + (name in blas_tests ? ['blas'] : [])
      test(name, program, suite: suites + (name.endswith('_learning') ? ['learning'] : []), timeout: 300)
    endif
  endforeach
endforeach
alias_target('portable', portable_programs)
subdir('project')
