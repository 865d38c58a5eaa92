docs_python = find_program('python3')

if is_variable('rlcore_program')
  test('docs_generated', docs_python,
    args: ['-B', files('tools/generate.py'), '--check', '--program', rlcore_program],
    suite: 'docs',
  )
endif

# An instrumented library would need the snippets instrumented too.
if get_option('b_sanitize') == 'none' and not get_option('b_coverage') and not get_option('fuzz')
  test('docs_snippets', docs_python,
    args: ['-B', files('tools/snippets.py'), '--library', rlcore_shared, '--', cc.cmd_array()],
    suite: 'docs',
    timeout: 300,
  )
endif
