project('rlcore', 'c',
  version: '1.0.0',
  license: 'MIT',
  meson_version: '>= 1.0',
  default_options: ['c_std=c11', 'buildtype=release', 'b_ndebug=if-release', 'warning_level=2'],
)

cc = meson.get_compiler('c')
maths = cc.find_library('m', required: false)
threads = dependency('threads')
jansson = dependency('jansson')
blas = dependency('openblas', required: get_option('blas'))

add_project_arguments(
  '-D_POSIX_C_SOURCE=200809L',
  '-DRLC_VERSION="@0@"'.format(meson.project_version()),
  '-DRLC_HAVE_BLAS=@0@'.format(blas.found().to_int()),
  # Results keep their bits across CPUs only if the compiler never fuses on its own.
  '-ffp-contract=off',
  '-fno-math-errno',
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

subdir('src')

library_dependencies = [maths, threads, jansson, blas]
rlcore_static = static_library('rlcore', sources,
  c_args: '-DRLCORE_BUILDING',
  include_directories: private_include,
  dependencies: library_dependencies,
  link_whole: kernel_sets,
  gnu_symbol_visibility: 'hidden',
  pic: true,
  install: true,
)
rlcore_shared = shared_library('rlcore',
  dependencies: library_dependencies,
  link_whole: rlcore_static,
  link_args: '-Wl,--version-script=' + meson.current_source_dir() / 'src/rlcore.map',
  link_depends: 'src/rlcore.map',
  version: meson.project_version(),
  soversion: 1,
  install: true,
)

# What users get: the public header and the shared library.
rlcore_dep = declare_dependency(include_directories: public_include, link_with: rlcore_shared)
meson.override_dependency('rlcore', rlcore_dep)

install_headers('include/rlcore/rlcore.h', subdir: 'rlcore')
import('pkgconfig').generate(rlcore_shared,
  description: 'Deep reinforcement learning as an embeddable C library',
  libraries_private: library_dependencies,
)
subdir('bindings/cmake')

# Another project that takes this one in gets the library alone, unless it enables more.
wanted = {}
foreach part : ['mpi', 'tools', 'examples', 'benchmarks', 'tests']
  wanted += {part: get_option(part).disable_auto_if(meson.is_subproject())}
endforeach

mpi = dependency('mpi',
  language: 'c',
  required: wanted['mpi'].disable_auto_if(meson.is_cross_build() or get_option('python')),
)
if mpi.found()
  subdir('mpi')
endif
foreach part : ['tools', 'examples', 'benchmarks']
  if wanted[part].allowed()
    subdir(part)
  endif
endforeach
cmocka = dependency('cmocka', required: wanted['tests'])
if cmocka.found()
  subdir('tests')
  subdir('docs')
endif
if get_option('python')
  subdir('bindings')
endif
