sources += files(
  'acrobot.c',
  'bsuite_cartpole.c',
  'builtin.c',
  'canvas.c',
  'cart.c',
  'cartpole.c',
  'catch.c',
  'env.c',
  'episodes.c',
  'mountain_car.c',
  'pendulum.c',
)
