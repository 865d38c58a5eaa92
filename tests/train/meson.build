runs = files('runs.c')
scratch_folder = files('../io/scratch.c')

unit_tests += {
  'evaluate': [files('test_evaluate.c'), runs],
  'presets': [files('test_presets.c'), runs],
  'trainer': [files('test_trainer.c'), runs],
  'trainer_folder': [files('test_folder.c', '../io/faults.c'), runs, scratch_folder],
  'trainer_remote': [files('test_remote.c'), runs],
}
thread_tests += {
  'trainer_actors': [files('test_actors.c'), runs, scratch_folder],
}
