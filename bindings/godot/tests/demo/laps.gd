extends "race.gd"
## Shows the cars some scripted laps, trains them for some seconds of game time, and races them.


func run(run_seed: int, laps_shown := 0, game_seconds := 0) -> bool:
	open(run_seed)
	await _show(laps_shown)
	var started := Time.get_ticks_msec()
	await get_tree().create_timer(game_seconds).timeout
	var seconds := (Time.get_ticks_msec() - started) / 1000.0
	return await race("%d laps shown, %d s of play in %.1f s" % [laps_shown, game_seconds, seconds])


## The other cars stand still meanwhile, so that all they know comes from the lesson.
func _show(laps: int) -> void:
	for driver: Driver in cars.drivers.slice(1):
		driver.process_mode = Node.PROCESS_MODE_DISABLED
	cars.is_script_teaching = true
	while cars.laps < laps:
		await get_tree().physics_frame
	cars.is_script_teaching = false
	for driver in cars.drivers:
		driver.process_mode = Node.PROCESS_MODE_INHERIT
