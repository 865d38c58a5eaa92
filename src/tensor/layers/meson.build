sources += files(
  'channels.c',
  'convolution.c',
  'convolution_backward.c',
  'convolving.c',
  'lstm.c',
  'max_pool.c',
  'window.c',
  'winograd.c',
)
