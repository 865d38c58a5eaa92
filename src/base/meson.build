sources += files(
  'config.c',
  'context.c',
  'context_handle.c',
  'format.c',
  'maths.c',
  'needs.c',
  'random.c',
  'setting.c',
  'spaces/checks.c',
  'spaces/layout.c',
  'spaces/lists.c',
  'state.c',
  'status.c',
  'system/clock_' + system + '.c',
  'system/device_choice.c',
  'system/float_mode.c',
  'system/heap_' + system + '.c',
  'system/thread_' + system + '.c',
  'text.c',
  'workers.c',
)
if loads_libraries
  sources += files('system/library_' + system + '.c')
endif
