sources += files(
  'checksum.c',
  'events.c',
  'log.c',
  'safetensors.c',
  'safetensors_open.c',
  'safetensors_read.c',
  'safetensors_write.c',
  'settings_apply.c',
  'settings_parse.c',
  'settings_write.c',
  'system.c',
  'system_' + system + '.c',
)
