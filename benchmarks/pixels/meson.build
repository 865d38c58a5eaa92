executable('bench_pixels', 'pixels.c', dependencies: timing_dep)
