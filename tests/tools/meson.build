if is_variable('rlcore_program')
  recorder = executable('record_cartpole', 'record_cartpole.c', dependencies: rlcore_dep)
  foreach part : ['usage', 'listing', 'training', 'files', 'demonstrations', 'interrupts', 'terminal', 'games', 'docs']
    test('program_' + part, find_program('program.sh'),
      args: [part, rlcore_program, meson.project_source_root(), recorder],
      env: {'PLAINEST_SET': plainest_set},
      suite: 'program',
      timeout: 300,
    )
  endforeach
endif
