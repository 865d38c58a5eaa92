sources += files(
  'body.c',
  'distribution.c',
  'forward.c',
  'handle.c',
  'initialiser.c',
  'layout.c',
  'network.c',
  'normaliser.c',
  'pair.c',
  'torso.c',
  'transfer.c',
)
