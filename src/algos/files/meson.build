sources += files(
  'config_load.c',
  'import.c',
  'load.c',
  'log_agent.c',
  'save.c',
)
