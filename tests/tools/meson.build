if is_variable('rlcore_program')
  foreach part : ['usage', 'listing', 'training', 'files', 'interrupts', 'terminal', 'docs']
    test('program_' + part, find_program('program.sh'),
      args: [part, rlcore_program, meson.project_source_root()],
      suite: 'program',
      timeout: 300,
    )
  endforeach
endif
