extends Node
## Times a learning brain's ticks from outside, scripts included, with 100 characters and the default
## budget of 2 ms. It saves a checkpoint all the while. 99% of the ticks must take under 3 ms.
## The first tick, which makes the agent, is given apart.

const CHARACTERS := 100
const TICKS := 6000
## Linux stalls a real-time process that never rests.
const REST_USEC := 500

var _started_usec := 0
var _tick_usec: Array[int] = []


class Chaser:
	extends RLCharacter
	var offset := Vector2.ZERO
	var noise := PackedFloat32Array(range(14).map(func(_i: int) -> float: return randf()))

	func _begin_episode() -> void:
		offset = Vector2.from_angle(randf() * TAU) * 200

	func _observe() -> Array:
		return [offset, noise]

	func _act(action: Array) -> void:
		offset += Vector2(action[0], action[1])
		add_reward(-offset.length() / 200)


func run() -> bool:
	var cars: Cars = (load("res://cars/cars.tscn") as PackedScene).instantiate()
	cars.car_count = CHARACTERS
	var results := [await _measure("cars, PPO", cars)]
	for algorithm: String in ["ppo", "sac"]:
		results.append(await _measure("deciding every tick, " + algorithm.to_upper(), _chase(algorithm)))
	return not false in results


func _chase(algorithm: String) -> Node:
	var scene := Node.new()
	var brain := RLBrain.new()
	brain.name = "Brain"
	brain.algorithm = algorithm
	brain.decision_interval = 1
	brain.max_episode_decisions = 100
	brain.action_low = [-5, -5]
	brain.action_high = [5, 5]
	scene.add_child(brain)
	for i in CHARACTERS:
		scene.add_child(Chaser.new())
	return scene


func _measure(title: String, scene: Node) -> bool:
	var brain: RLBrain = scene.get_node("Brain")
	var saves: Array[bool] = []
	brain.checkpoint_path = "user://ticks %d.safetensors" % randi()
	brain.autosave_seconds = 1
	brain.checkpoint_saved.connect(saves.append)
	_tick_usec.clear()
	# Listeners are called in the order of their connection, and the brain is one.
	get_tree().physics_frame.connect(_start)
	add_child(scene)
	get_tree().physics_frame.connect(_stop)
	while _tick_usec.size() <= TICKS:
		OS.delay_usec(REST_USEC)
		await get_tree().process_frame
	get_tree().physics_frame.disconnect(_start)
	get_tree().physics_frame.disconnect(_stop)

	var first: int = _tick_usec.pop_front()
	_tick_usec.sort()
	var slow := _tick_usec[int(0.99 * TICKS)]
	print("%s: %d updates, %d saves" % [title, brain.get_metric("updates"), saves.count(true)])
	print("  median %d us, 99%% %d us, most %d us, first %d us" % [_tick_usec[TICKS >> 1], slow, _tick_usec[-1], first])
	var has_worked := brain.get_metric("updates") > 1000 and true in saves
	scene.free()
	return has_worked and slow < 3000


func _start() -> void:
	_started_usec = Time.get_ticks_usec()


func _stop() -> void:
	_tick_usec.append(Time.get_ticks_usec() - _started_usec)
