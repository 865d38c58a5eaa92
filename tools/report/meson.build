giflib = dependency('libgif', required: false)
if not giflib.found()
  # Only Debian gives giflib a pkg-config file.
  giflib = cc.find_library('gif', has_headers: 'gif_lib.h', required: get_option('tools'), disabler: true)
endif
