sources += files(
  'clock.c',
  'config.c',
  'context.c',
  'float_mode.c',
  'maths.c',
  'random.c',
  'setting.c',
  'spaces.c',
  'state.c',
  'status.c',
  'text.c',
  'workers.c',
)
