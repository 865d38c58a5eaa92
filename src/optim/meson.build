sources += files(
  'creation.c',
  'curve.c',
  'schedule.c',
  'state.c',
  'step.c',
)
