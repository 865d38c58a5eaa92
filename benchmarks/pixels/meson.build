executable('bench_pixels', 'pixels.c', dependencies: timing_dep)
executable('bench_device', 'device.c', dependencies: timing_dep)
