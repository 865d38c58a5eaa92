sources = []
# Static libraries for the parts that need compiler flags of their own.
kernel_sets = []

subdir('base')
subdir('tensor')
subdir('nn')
subdir('optim')
subdir('replay')
subdir('io')
subdir('algos')
subdir('envs')
subdir('train')
