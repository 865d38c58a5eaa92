# The Python package, as meson-python builds it. It loads the library with ctypes, so there is nothing else to compile.
python = import('python').find_installation(pure: false)
package = python.get_install_dir() / 'rlcore'

install_subdir('python/rlcore',
  install_dir: python.get_install_dir(),
  install_tag: 'python-runtime',
  exclude_directories: ['__pycache__', 'gym/__pycache__', 'pettingzoo/__pycache__'],
)

shared_module('rlcore',
  dependencies: library_dependencies,
  link_whole: rlcore_static,
  link_args: has_version_scripts ? ['-Wl,--version-script=' + meson.project_source_root() / 'src/rlcore.map'] : [],
  install_rpath: beside_itself,
  install: true,
  install_dir: package,
  install_tag: 'python-runtime',
)
