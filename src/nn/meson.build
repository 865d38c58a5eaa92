sources += files(
  'body.c',
  'forward.c',
  'handle.c',
  'initialiser.c',
  'layout.c',
  'network.c',
  'torso.c',
)
