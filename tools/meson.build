subdir('report')

# The top-level file makes the program from this, so that it lands beside the library.
cli_dep = report_dep
if report_dep.found()
  cli_dep = declare_dependency(
    sources: files(
      'cli/eval.c',
      'cli/inspect.c',
      'cli/list.c',
      'cli/main.c',
      'cli/options.c',
      'cli/output.c',
      'cli/progress.c',
      'cli/recipe.c',
      'cli/system.c',
      'cli/train.c',
    ),
    dependencies: [rlcore_dep, report_dep, jansson, blas, maths],
  )
endif
