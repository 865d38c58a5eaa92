# The Python package, as meson-python builds it. It loads the library with ctypes, so there is nothing else to compile.
python = import('python').find_installation(pure: false)
package = python.get_install_dir() / 'rlcore'

install_subdir('python/rlcore',
  install_dir: python.get_install_dir(),
  install_tag: 'python-runtime',
  exclude_directories: ['__pycache__', 'gym/__pycache__'],
)

shared_module('rlcore',
  dependencies: library_dependencies,
  link_whole: rlcore_static,
  link_args: ['-Wl,--version-script=' + meson.project_source_root() / 'src/rlcore.map'],
  install: true,
  install_dir: package,
  install_rpath: '$ORIGIN',
  install_tag: 'python-runtime',
)

# The package carries the Jansson that it was built with. Distributions' static ones cannot go into a shared library.
import('fs').copyfile(jansson.get_variable('libdir') / 'libjansson.so.4',
  install: true,
  install_dir: package,
  install_tag: 'python-runtime',
)
