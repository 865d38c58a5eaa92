sources += files(
  'distribution.c',
  'handle.c',
  'inference.c',
  'initialiser.c',
  'layers.c',
  'layout.c',
  'network.c',
  'normaliser.c',
  'spec.c',
  'torso.c',
  'transfer.c',
)
