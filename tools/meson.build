subdir('report')

jansson = dependency('jansson', required: get_option('tools'))

if report_dep.found() and jansson.found()
  rlcore_program = executable('rlcore',
    'cli/advice.c',
    'cli/demonstrations.c',
    'cli/eval.c',
    'cli/inspect.c',
    'cli/list.c',
    'cli/main.c',
    'cli/opponents.c',
    'cli/options.c',
    'cli/output.c',
    'cli/play.c',
    'cli/progress.c',
    'cli/recipe.c',
    'cli/saved.c',
    'cli/system.c',
    'cli/train.c',
    dependencies: [rlcore_dep, report_dep, jansson, maths],
    install_rpath: get_option('prefix') / get_option('libdir'),
    install: true,
  )
endif
