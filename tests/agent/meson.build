kept_folder = configure_file(output: 'kept_folder.h', configuration: {
  'KEPT_FOLDER': '"@0@"'.format(meson.current_source_dir() / 'kept'),
})

foreach topic : ['actors', 'contract', 'creation', 'determinism', 'entities', 'host', 'matches', 'memory', 'messages',
                 'needs', 'teaching', 'transfer']
  unit_tests += {'agent_' + topic: files('test_' + topic + '.c')}
endforeach
unit_tests += {
  'agent_advice': [files('test_advice.c'), fake_clock],
  'agent_files': [files('test_files.c'), scratch, fake_clock],
  'agent_recording': [files('test_recording.c'), scratch],
  'kept_files': [files('test_kept_files.c', 'kept.c', 'kept_extras.c', 'kept_training.c'), kept_folder,
                 scratch, fake_clock],
  'resume': [files('test_resume.c'), scratch, faults, fake_clock],
  'snapshot': [files('test_snapshot.c'), scratch, faults, fake_clock],
  'save_faults': [files('test_save_faults.c'), scratch, faults, fake_clock],
}
thread_tests += {'agent_threads': files('test_threads.c')}
