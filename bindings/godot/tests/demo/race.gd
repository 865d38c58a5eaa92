extends Node
## Races the policy that ships with the demo. Nine in ten of the cars must finish their first lap.

const RACE_SECONDS := 30

var cars: Cars


func run(run_seed: int) -> bool:
	open(run_seed)
	cars.brain.policy = load("res://cars/trained.safetensors")
	return await race("the shipped policy")


func open(run_seed: int) -> void:
	seed(run_seed)
	cars = (load("res://cars/cars.tscn") as PackedScene).instantiate()
	(cars.get_node("Brain") as RLBrain).seed = run_seed
	add_child(cars)


func race(title: String) -> bool:
	var first_tries: Dictionary[Driver, bool] = {}
	cars.brain.learning = false
	await get_tree().create_timer(0.1).timeout
	cars.best_lap = INF
	for driver in cars.drivers:
		driver.lap_completed.connect(func(_time: float) -> void: first_tries.get_or_add(driver, true))
		driver.episode_ended.connect(func(_sum: float) -> void: first_tries.get_or_add(driver, false))
	await get_tree().create_timer(RACE_SECONDS).timeout
	var finishers := first_tries.values().count(true)
	print("%s: %d of %d cars lap, the best in %.2f s" % [title, finishers, cars.car_count, cars.best_lap])
	return finishers >= 0.9 * cars.car_count
