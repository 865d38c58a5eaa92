# giflib has a pkg-config file only where a distribution adds one.
giflib = cc.find_library('gif', has_headers: 'gif_lib.h', required: get_option('tools'))

report_dep = dependency('', required: false)
if giflib.found()
  report_dep = declare_dependency(
    link_with: static_library('report',
      'animation.c',
      'chart.c',
      'failure.c',
      'html.c',
      'metrics.c',
      'page.c',
      'palette.c',
      'player.c',
      'style.c',
      'values.c',
      include_directories: public_include,
      dependencies: [giflib, maths],
    ),
    include_directories: '..',
    dependencies: [giflib, maths],
  )
endif
