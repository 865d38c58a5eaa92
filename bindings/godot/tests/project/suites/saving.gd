extends Suite


func test_a_policy_survives_each_kind_of_file() -> void:
	var brain := add_brain()
	add_guessers()
	await ticks(150)
	var policy := brain.make_policy()
	var path := fresh_path()
	check(policy.save(path) == OK and ResourceSaver.save(policy, path + ".res") == OK, "not saved")
	brain.free()
	for file: String in [path, path + ".res"]:
		ResourceLoader.load_threaded_request(file)
		brain = add_brain({learning = false, policy = ResourceLoader.load_threaded_get(file)})
		check_above(await score(brain), 0.9)
		brain.free()
	check_above(await score(add_brain({policy = policy})), 0.7)


func test_loading_gives_the_policy_that_was_saved_last() -> void:
	var path := fresh_path()
	var brain := add_brain()
	add_guessers()
	await ticks(1)
	brain.make_policy().save(path)
	var first: RLPolicy = load(path)
	await ticks(40)
	brain.make_policy().save(path)
	var second: RLPolicy = load(path)
	check(second.data != first.data and second.data == FileAccess.get_file_as_bytes(path), "it is stale")


func test_a_damaged_policy_is_refused() -> void:
	FileAccess.open("user://damaged.safetensors", FileAccess.WRITE).store_string("not a policy")
	check(load("user://damaged.safetensors") == null, "it loaded")
	check_logged("*user://damaged.safetensors is no policy: *")
	check_logged("*Failed loading resource*")


func test_a_checkpoint_is_saved_during_play_and_during_a_pause() -> void:
	var path := fresh_path()
	var brain := add_brain({checkpoint_path = path, algorithm = "dqn", budget_usec = 2000})
	add_guessers(8)
	await ticks(10)
	for is_paused: bool in [false, true]:
		var steps := brain.get_metric("steps")
		get_tree().paused = is_paused
		check(brain.save_checkpoint() == OK and not FileAccess.file_exists(path), "it saved at once")
		check_equal(await brain.checkpoint_saved, true)
		check_equal(brain.get_metric("steps") > steps, not is_paused)
		check(load(path) is RLPolicy, "no checkpoint")
		DirAccess.remove_absolute(path)
	get_tree().paused = false


func test_it_saves_by_itself() -> void:
	var path := fresh_path()
	var brain := add_brain({checkpoint_path = path, autosave_seconds = 1})
	add_guessers(1)
	await ticks(2)
	OS.delay_msec(1000)
	check_equal(await brain.checkpoint_saved, true)
	check(FileAccess.file_exists(path), "no checkpoint")


func test_nothing_is_lost_whenever_the_brain_is_freed() -> void:
	var path := fresh_path()
	var puppet := add(Puppet.new())
	for life in 12:
		var brain := add_brain({checkpoint_path = path})
		await ticks(3)
		check_equal(brain.get_metric("episodes"), float(life))
		brain.save_checkpoint()
		await ticks(life)
		puppet.end_episode()
		brain.free()


func test_a_checkpoint_can_be_played_or_given_more_room() -> void:
	var path := fresh_path()
	var brain := add_brain({checkpoint_path = path})
	add_guessers()
	await ticks(150)
	brain.free()
	brain = add_brain({checkpoint_path = path, learning = false})
	check_above(await score(brain), 0.9)
	brain.free()
	add_guessers()
	brain = add_brain({checkpoint_path = path, learning_rate = 0.125})
	check_above(await score(brain), 0.7)
	check_equal(brain.make_policy().get_setting("slots"), "128")


func test_a_checkpoint_that_does_not_fit_is_left_alone() -> void:
	var path := fresh_path()
	var brain := add_brain({checkpoint_path = path})
	var puppet := add(Puppet.new())
	await ticks(3)
	brain.free()
	var cases := {
		{discrete_actions = [3]}: '*/Brain: * was trained with discrete_actions "2", and cannot go on with "3"*',
		{hidden = [8]}: '*/Brain: * was trained with hidden "64,64"*',
		{algorithm = "dqn"}: '*/Brain: * was trained with algorithm "ppo"*',
		{}: "*/Puppet: _observe() returned 2 numbers, but the brain's checkpoint takes 1.",
	}
	puppet.seen = [1, 2]
	for properties: Dictionary in cases:
		await _check_left_alone(path, properties, cases[properties])
	FileAccess.open(path, FileAccess.READ_WRITE).resize(1000)
	await _check_left_alone(path, {}, "*/Brain: Cannot resume from *")


func test_a_brain_waits_for_another_with_the_same_checkpoint() -> void:
	var properties := {checkpoint_path = fresh_path()}
	var old := _add_level(properties)
	await ticks(10)
	var second := _add_level(properties)
	await ticks(5)
	check_logged("*/Brain: Its checkpoint is in use: it waits for */Brain to leave the tree*")
	old.get_parent().free()
	await ticks(1)
	check_equal(second.get_metric("steps"), 16.0)

	# As from a door's body_entered, the next level has a tick before this one is freed.
	second.get_parent().queue_free()
	var third := _add_level(properties)
	get_tree().physics_frame.emit()
	await ticks(1)
	check_equal(third.get_metric("steps"), 18.0)


func test_a_brain_that_comes_back_takes_up_what_another_has_learned() -> void:
	var properties := {checkpoint_path = fresh_path()}
	var first := _add_level(properties)
	await ticks(4)
	var level := first.get_parent()
	var holder := level.get_parent()
	holder.remove_child(level)
	var second := _add_level(properties)
	await ticks(20)
	var steps := second.get_metric("steps")
	second.get_parent().free()
	holder.add_child(level)
	await ticks(2)
	check_equal(first.get_metric("steps") >= steps, true)


func test_a_path_that_comes_late_overwrites_nothing() -> void:
	var path := fresh_path()
	var brain := _add_level({checkpoint_path = path})
	await ticks(10)
	brain.checkpoint_path = ""
	brain.checkpoint_path = path
	brain.get_parent().free()
	var before := FileAccess.get_file_as_bytes(path)

	brain = _add_level({})
	await ticks(2)
	brain.checkpoint_path = path
	check_logged("*/Brain: Cannot change checkpoint_path to * once learning has begun*")
	brain.get_parent().free()
	check(FileAccess.get_file_as_bytes(path) == before, "the file changed")

	brain = _add_level({decision_interval = 0})
	await ticks(2)
	brain.checkpoint_path = path
	await ticks(1)
	check_equal(brain.get_metric("steps"), 10.0)


func test_a_failed_save_is_reported_and_made_up_for() -> void:
	FileAccess.open("user://a file", FileAccess.WRITE).close()
	var brain := add_brain({checkpoint_path = "user://a file/brain.safetensors"})
	add(Puppet.new())
	await ticks(3)
	brain.learning = false
	brain.save_checkpoint()
	check_equal(await brain.checkpoint_saved, false)
	check_logged("*/Brain: Cannot save the checkpoint *a file/brain.safetensors: *")
	var path := fresh_path()
	brain.checkpoint_path = path
	await ticks(1)
	brain.free()
	check(FileAccess.file_exists(path), "no checkpoint")


func _add_level(properties: Dictionary) -> RLBrain:
	var level := Node.new()
	add_child(level)
	var brain := add_brain(properties, level)
	add(Puppet.new(), "Puppet", level)
	return brain


func _check_left_alone(path: String, properties: Dictionary, complaint: String) -> void:
	var before := FileAccess.get_file_as_bytes(path)
	var brain := add_brain(properties.merged({checkpoint_path = path}))
	await ticks(4)
	brain.free()
	check_logged(complaint)
	check(FileAccess.get_file_as_bytes(path) == before, "the file changed")
