project('balance', 'cpp', default_options: ['cpp_std=c++17', 'buildtype=release', 'b_ndebug=if-release'])

# The installed library if there is one, or else the sources in subprojects/rlcore.
executable('balance', 'balance.cpp', dependencies: dependency('rlcore'))
