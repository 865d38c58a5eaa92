project('rlcore', 'c',
  version: '1.1.0',
  license: 'MIT',
  meson_version: '>= 1.0',
  default_options: ['c_std=c11', 'buildtype=release', 'b_ndebug=if-release', 'warning_level=2'],
)

cc = meson.get_compiler('c')
maths = cc.find_library('m', required: false)
on_windows = host_machine.system() == 'windows'
on_web = host_machine.system() == 'emscripten'
# Windows has threads of its own, and on the web they are the whole program's choice.
threads = on_windows or on_web ? declare_dependency() : dependency('threads')
# Only the headers of these three are used: jsmn and xxHash are inlined, and OpenBLAS is loaded on request.
xxhash = dependency('libxxhash').partial_dependency(compile_args: true, includes: true)
cc.has_header('jsmn.h', dependencies: xxhash, required: true)
blas = dependency('openblas', required: get_option('blas'))
blas_header = blas.found() ? blas.partial_dependency(compile_args: true, includes: true) : declare_dependency()
loads_cuda = host_machine.system() == 'linux' and get_option('cuda').allowed()
loads_libraries = blas.found() or loads_cuda
loader = loads_libraries and not on_windows ? dependency('dl') : declare_dependency()

as_in_gcc = cc.get_id() == 'clang-cl' ? '/clang:' : ''
add_project_arguments(
  # macOS and the BSDs declare flock only while no standard is named.
  '-D_DEFAULT_SOURCE',
  on_windows ? ['-D_CRT_SECURE_NO_WARNINGS'] : [],
  '-DRLC_VERSION="@0@"'.format(meson.project_version()),
  '-DRLC_HAVE_BLAS=@0@'.format(blas.found().to_int()),
  '-DRLC_LOADS_CUDA=@0@'.format(loads_cuda.to_int()),
  # Results keep their bits across CPUs only if the compiler never fuses on its own.
  as_in_gcc + '-ffp-contract=off',
  as_in_gcc + '-fno-math-errno',
  # Or else thread-local data makes the loader a dependency.
  host_machine.system() == 'linux' ? cc.get_supported_arguments('-mtls-dialect=gnu2') : [],
  '-Wshadow',
  '-Wstrict-prototypes',
  '-Wmissing-prototypes',
  '-Wvla',
  language: 'c',
)

if get_option('fuzz')
  add_project_arguments('-fsanitize=fuzzer-no-link', language: 'c')
endif

public_include = include_directories('include')
private_include = include_directories('include', 'src')

# Apple's linker has no version scripts. Hidden visibility keeps the same names private there.
has_version_scripts = cc.get_linker_id() in ['ld.bfd', 'ld.gold', 'ld.lld', 'ld.mold']

subdir('src')

library_dependencies = [maths, threads, loader]
rlcore_static = static_library('rlcore', sources,
  c_args: ['-DRLCORE_BUILDING', kernels_left_out],
  include_directories: private_include,
  dependencies: [library_dependencies, xxhash, blas_header],
  link_whole: kernel_sets,
  gnu_symbol_visibility: 'hidden',
  pic: true,
  install: true,
)
libraries = {'rlcore': {
  'static': rlcore_static,
  'exports': 'src/rlcore.map',
  'description': 'Deep reinforcement learning as an embeddable C library',
}}

if get_option('policy')
  subdir('policy')
  # With gcc, the file itself says which parts are for speed and which for size.
  small_and_fast = cc.get_id() == 'gcc' ? '2' : 's'
  policy_static = static_library('rlcore_policy', policy_source,
    c_args: '-DRLCORE_BUILDING',
    dependencies: [maths, threads, xxhash],
    gnu_symbol_visibility: 'hidden',
    override_options: get_option('optimization') in ['2', '3'] ? ['optimization=' + small_and_fast] : [],
    pic: true,
    install: true,
  )
  libraries += {'rlcore_policy': {
    'static': policy_static,
    'exports': 'policy/rlcore_policy.map',
    'description': 'The part of rlcore that loads policy files and acts',
  }}
endif

# Where librlcore looks for librlcore_cuda, after LD_LIBRARY_PATH.
beside_itself = loads_cuda ? '$ORIGIN' : ''

shared = {}
foreach name, library : libraries
  if on_web
    built = library['static']
  elif on_windows
    # One file, under the name that engines look for, which needs none of MinGW's own DLLs.
    built = shared_library(name,
      dependencies: library_dependencies,
      link_whole: library['static'],
      link_args: cc.get_id() == 'gcc' ? ['-static'] : [],
      name_prefix: '',
      install: true,
    )
  else
    built = shared_library(name,
      dependencies: library_dependencies,
      link_whole: library['static'],
      link_args: has_version_scripts ? ['-Wl,--version-script=' + meson.current_source_dir() / library['exports']] : [],
      link_depends: library['exports'],
      build_rpath: name == 'rlcore' ? beside_itself : '',
      install_rpath: name == 'rlcore' ? beside_itself : '',
      version: meson.project_version(),
      soversion: 1,
      install: true,
    )
  endif
  shared += {name: built}
  # What users get: the public header, and the shared library where there is such a thing.
  meson.override_dependency(name, declare_dependency(include_directories: public_include, link_with: built))
  import('pkgconfig').generate(built, description: library['description'], libraries_private: library_dependencies)
endforeach
rlcore_shared = shared['rlcore']
rlcore_dep = dependency('rlcore')

install_headers('include/rlcore/rlcore.h', subdir: 'rlcore')
subdir('bindings/cmake')

# A subproject, a cross build and a build on Windows give the library alone, unless more is enabled.
library_alone = meson.is_subproject() or meson.is_cross_build() or on_windows
wanted = {}
foreach part : ['cuda', 'mpi', 'tools', 'examples', 'benchmarks', 'tests']
  wanted += {part: get_option(part).disable_auto_if(library_alone)}
endforeach

nvcc = find_program('nvcc', required: wanted['cuda'].require(loads_cuda, error_message: 'it is built on Linux only'))
if nvcc.found()
  cuda_sources = files(
    'cuda/convolution.cu',
    'cuda/dense.cu',
    'cuda/optimizer.cu',
    'cuda/pixels.cu',
    'cuda/queue.cu',
    'cuda/table.cu',
    'cuda/weight_gradient.cu',
  )
  # It has no subdir, so that it is built beside librlcore. The driver compiles its PTX for any newer GPU.
  cuda_library = custom_target('rlcore_cuda',
    input: cuda_sources,
    output: 'librlcore_cuda.so',
    depend_files: files('cuda/calls.cuh', 'cuda/queue.cuh', 'src/base/system/device_choice.h', 'src/tensor/device/table.h',
                        'src/tensor/operands.h'),
    command: [nvcc, '-std=c++20', '-O2', '-arch=sm_75', '-shared', '-Xcompiler=-fPIC,-fvisibility=hidden,-Wall,-Wextra',
              get_option('werror') ? ['-Werror=all-warnings', '-Xcompiler=-Werror'] : [],
              '-DRLC_VERSION="@0@"'.format(meson.project_version()), '-I@CURRENT_SOURCE_DIR@/include',
              '-I@CURRENT_SOURCE_DIR@/src', '@INPUT@', '-lcublas', '-o', '@OUTPUT@'],
    install: true,
    install_dir: get_option('python') ? import('python').find_installation(pure: false).get_install_dir() / 'rlcore' : get_option('libdir'),
    install_tag: get_option('python') ? 'python-runtime' : 'runtime',
  )
endif

mpi = dependency('mpi', language: 'c', required: wanted['mpi'].disable_auto_if(get_option('python')))
if mpi.found()
  subdir('mpi')
endif
foreach part : ['tools', 'examples', 'benchmarks']
  if wanted[part].allowed()
    subdir(part)
  endif
endforeach
cmocka = dependency('cmocka', required: wanted['tests'])
# The tests play these games too.
if wanted['benchmarks'].allowed() or cmocka.found()
  subdir('benchmarks/games')
endif
if cmocka.found()
  subdir('tests')
  if not meson.is_cross_build()
    subdir('docs')
  endif
endif
if get_option('python')
  subdir('bindings')
endif
