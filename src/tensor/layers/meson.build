sources += files(
  'channels.c',
  'convolution.c',
  'lstm.c',
  'max_pool.c',
  'window.c',
)
