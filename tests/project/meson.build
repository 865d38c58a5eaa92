root = meson.project_source_root()
test('layers', find_program('layers.sh'), args: root, suite: 'project')
test('promises', find_program('promises.sh'), args: root, suite: 'project')
test('header', find_program('header.sh'), args: root, suite: 'project')

# Instrumentation brings symbols and data of its own. These read this machine's libraries; check.sh reads the DLL.
is_native = not (meson.is_cross_build() or on_windows)
if is_native and get_option('b_sanitize') == 'none' and not get_option('b_coverage') and not get_option('fuzz')
  compiler = {'CC': ' '.join(cc.cmd_array())}
  foreach check : ['exports', 'versions', 'prefixes', 'globals', 'imports', 'needs', 'tested']
    test('symbols_' + check, find_program('symbols.sh'),
      args: [check, root, rlcore_static, rlcore_shared],
      depends: check == 'tested' ? test_programs : [],
      env: compiler,
      suite: 'project',
    )
  endforeach
  foreach check : get_option('policy') ? ['policy_exports', 'policy_versions', 'globals', 'imports', 'needs'] : []
    test('symbols_alone_' + check, find_program('symbols.sh'),
      args: [check, root, policy_static, shared['rlcore_policy']],
      env: compiler,
      suite: 'project',
    )
  endforeach
endif
