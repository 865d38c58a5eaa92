# Ops for whole layers. A file added to kernel_sources is compiled once for each kernel set.
