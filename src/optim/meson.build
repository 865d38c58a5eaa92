sources += files(
  'curve.c',
  'optimizer.c',
  'schedule.c',
  'state.c',
  'step.c',
)
