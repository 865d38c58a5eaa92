sources += files(
  'behaviour.c',
  'description.c',
  'encoder.c',
  'encoder_lists.c',
  'file.c',
  'head.c',
  'import.c',
  'kind.c',
  'policy.c',
  'selector.c',
)
