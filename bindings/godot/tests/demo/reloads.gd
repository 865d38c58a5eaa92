extends Node
## Reloads the cars 100 times, learning, saving and playing in each, and counts what is left over.
## Only a debug build of Godot counts bytes, among which are all of a brain's.

const WARM_UP := 5
const RELOADS := 100


func run() -> bool:
	var before := PackedInt64Array([0, 0])
	var after := PackedInt64Array([0, 0])
	# GDScript itself holds one more object once this function has been resumed.
	for i in 2:
		await _reload(WARM_UP, before)
	await _reload(RELOADS, after)
	var bytes := "%+d bytes" % (after[0] - before[0]) if OS.is_debug_build() else "bytes not counted"
	print("%d reloads: %+d objects, %s" % [RELOADS, after[1] - before[1], bytes])
	return after[0] <= before[0] and after[1] == before[1]


## Counts with no scene open, since the numbers in its nodes' names grow longer.
func _reload(times: int, counts: PackedInt64Array) -> void:
	get_tree().change_scene_to_file("res://cars/cars.tscn")
	await _live()
	for i in times:
		get_tree().reload_current_scene()
		await _live()
	get_tree().unload_current_scene()
	await get_tree().create_timer(0.2).timeout
	counts[0] = OS.get_static_memory_usage()
	counts[1] = int(Performance.get_monitor(Performance.OBJECT_COUNT))


func _live() -> void:
	await get_tree().scene_changed
	seed(1)
	var cars: Cars = get_tree().current_scene
	cars.brain.checkpoint_path = "user://reloads.safetensors"
	cars.is_script_teaching = true
	await get_tree().create_timer(0.2).timeout
	cars.brain.save_checkpoint()
	await cars.brain.checkpoint_saved
	cars.brain.policy = load("res://cars/trained.safetensors")
	cars.brain.learning = false
	await get_tree().create_timer(0.2).timeout
