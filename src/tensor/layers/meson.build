sources += files(
  'attention.c',
  'channels.c',
  'convolution.c',
  'convolution_backward.c',
  'convolving.c',
  'entries.c',
  'lstm.c',
  'max_pool.c',
  'window.c',
  'winograd.c',
)
