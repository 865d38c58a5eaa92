sources += files(
  'arena.c',
  'device/device.c',
  'device/resident.c',
  'device/tape_memory.c',
  'job.c',
  'kernels/choose.c',
  'ops/arrange.c',
  'ops/dense.c',
  'ops/elementwise.c',
  'ops/layer_norm.c',
  'ops/probability.c',
  'ops/reduce.c',
  'ops/split.c',
  'products.c',
  'tape.c',
  'tensor.c',
)

# Compiled once for each kernel set.
kernel_sources = files(
  'kernels/acting.c',
  'kernels/elementwise.c',
  'kernels/image.c',
  'kernels/lstm.c',
  'kernels/optimizer.c',
  'kernels/product.c',
  'kernels/rows.c',
  'kernels/sparse.c',
  'kernels/split.c',
  'kernels/winograd.c',
)

subdir('layers')

set_flags = {'portable': []}
if host_machine.cpu_family() in ['x86', 'x86_64']
  set_flags = {
    'unfused': ['-DRLC_SET_UNFUSED'],
    'portable': ['-mfma'],
    'avx2': ['-DRLC_SET_AVX2', '-mavx2', '-mfma'],
    'avx512': ['-DRLC_SET_AVX512', '-mavx512f', '-mavx512dq', '-mfma'],
  }
elif host_machine.cpu_family() == 'aarch64'
  # Scheduling before registers are allocated makes gcc spill a tile's sums.
  set_flags += {'neon': ['-DRLC_SET_NEON'] + (cc.get_id() == 'gcc' ? ['-fno-schedule-insns'] : [])}
elif host_machine.cpu_family() in ['wasm32', 'wasm64']
  set_flags += {'simd128': ['-DRLC_SET_SIMD128', '-msimd128']}
endif

chosen_sets = get_option('kernels')
if chosen_sets.contains('auto') or chosen_sets.contains('all')
  chosen_sets = set_flags.keys()
endif
if chosen_sets.contains('native') and not set_flags.has_key('avx2')
  chosen_sets += ['neon', 'simd128', 'portable']
elif chosen_sets.contains('native')
  has = {}
  foreach feature : ['FMA', 'AVX2', 'AVX512DQ']
    has += {feature: cc.get_define('__@0@__'.format(feature), args: '-march=native') != ''}
  endforeach
  if has['FMA'] and has['AVX2']
    chosen_sets += has['AVX512DQ'] ? ['avx512', 'avx2'] : ['avx2'] # avx512 hands single rows to avx2
  else
    chosen_sets += has['FMA'] ? 'portable' : 'unfused'
  endif
endif

kernels_left_out = []
policy_sets = []
foreach name, flags : set_flags
  if not chosen_sets.contains(name)
    kernels_left_out += '-DRLC_WITHOUT_' + name.to_upper()
    continue
  endif
  # AVX-512 is large, and gains only on batches.
  if name != 'avx512' or get_option('kernels') != ['auto']
    policy_sets += name
  endif
  # Instrumenting the unrolled tiles takes minutes. The portable set is the same source, and keeps every check.
  if name != 'portable' and get_option('b_sanitize').contains('undefined')
    flags += '-fno-sanitize=undefined'
  endif
  # Kernels have no branch for a fuzzer to find, and the tests check their reads.
  if get_option('fuzz')
    flags += '-fno-sanitize=all'
  endif
  # On Windows, gcc spills wide registers to a stack that it has not aligned for them.
  if system == 'windows' and cc.get_id() == 'gcc' and host_machine.cpu_family() in ['x86', 'x86_64']
    flags += '-Wa,-muse-unaligned-vector-move'
  endif
  kernel_sets += static_library('kernels_' + name, kernel_sources,
    c_args: flags,
    include_directories: private_include,
    implicit_include_directories: false,
    gnu_symbol_visibility: 'hidden',
    pic: true,
  )
endforeach
assert(kernel_sets.length() > 0, 'kernels names no set of this platform: ' + ', '.join(set_flags.keys()))
