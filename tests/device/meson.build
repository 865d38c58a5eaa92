# These run on the fixture. `./dev gpu` runs them on a real GPU, with the reference updates.
tested_device = files('fixture.c', 'fixture_images.c', 'fixture_rows.c', 'tested.c')
device_agents = files('agents.c') + tested_device + fake_clock
unit_tests += {
  'device_agents': files('test_agents.c') + device_agents,
  'device_faults': files('test_faults.c') + device_agents + scratch,
  'device_files': files('test_files.c') + device_agents,
  'device_learning': files('test_learning.c') + tested_device,
  'device_networks': files('test_networks.c') + tested_device + nn_fixtures,
}
reference_tests += {'device_reference': files('test_reference.c') + tested_device}
