sources += files(
  'optimizer.c',
  'schedule.c',
)
