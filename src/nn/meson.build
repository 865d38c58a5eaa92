sources += files(
  'body.c',
  'distribution.c',
  'forward.c',
  'handle.c',
  'inference.c',
  'initialiser.c',
  'layout.c',
  'network.c',
  'normaliser.c',
  'pair.c',
  'torso.c',
  'transfer.c',
)
