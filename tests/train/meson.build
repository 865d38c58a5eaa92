runs = files('runs.c')

unit_tests += {
  'checkpoint_share': [files('test_checkpoint_share.c'), runs, faults, scratch, fake_clock],
  'evaluate': [files('test_evaluate.c'), runs],
  'presets': [files('test_presets.c'), runs],
  'trainer': [files('test_trainer.c'), runs],
  'trainer_folder': [files('test_folder.c'), runs, faults, scratch],
  'trainer_lists': [files('test_lists.c'), runs, scratch],
  'trainer_remote': [files('test_remote.c'), runs],
}
thread_tests += {
  'trainer_actors': [files('test_actors.c'), runs, rest, scratch],
  'trainer_matches': [files('test_matches.c'), runs, scratch],
}
