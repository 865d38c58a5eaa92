peak_loops = []
foreach name, flags : set_flags
  peak_loops += static_library('peak_' + name, 'peak.c',
    c_args: flags + ['-DSET_NAME="@0@"'.format(name)],
    include_directories: private_include,
  )
endforeach

timing_dep = declare_dependency(
  include_directories: [private_include, '.'],
  link_with: [static_library('timing', 'timing.c', include_directories: public_include), rlcore_static],
  dependencies: library_dependencies,
)

executable('bench_action', 'peers/action.c', dependencies: timing_dep)
foreach name : ['products', 'updates']
  executable('bench_' + name, name + '.c', dependencies: timing_dep, link_with: peak_loops)
endforeach
foreach name : ['entities', 'threads']
  executable('bench_' + name, name + '.c', dependencies: timing_dep)
endforeach
subdir('pixels')
subdir('host')
subdir('self_play')
