extends "race.gd"
## Holds the up arrow, which must drive the white car and be taken as a demonstration.


func run(run_seed: int) -> bool:
	open(run_seed)
	cars.set_process(true)
	var key := InputEventKey.new()
	key.keycode = KEY_UP
	key.pressed = true
	Input.parse_input_event(key)
	await get_tree().create_timer(1).timeout
	var speed := cars.drivers[0].car.local_velocity().x
	var shown := cars.brain.get_metric("demonstrated_steps")
	print("a second of the up arrow: speed %d, %d steps shown" % [speed, shown])
	return speed > 150 and shown >= 13
