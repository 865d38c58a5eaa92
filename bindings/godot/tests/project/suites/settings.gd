extends Suite


func test_properties_follow_the_algorithm() -> void:
	var brain := add_brain()
	check_equal([brain.gamma, brain.hidden, brain.activation], [0.99, PackedInt32Array([64, 64]), "tanh"])
	check("clip_range" in _inspected(brain) and not "replay_size" in _inspected(brain), "not PPO's")
	brain.algorithm = "dqn"
	check("replay_size" in _inspected(brain) and not "clip_range" in _inspected(brain), "not DQN's")
	check_equal(brain.property_get_revert("activation"), "relu")


func test_a_scene_stores_what_was_set() -> void:
	var brain := add_brain({algorithm = "dqn", activation = "tanh", optimizer_eps = 1e-16, hidden = [8]})
	var scene := PackedScene.new()
	scene.pack(brain)
	ResourceSaver.save(scene, "user://brain.tscn")
	check(not "gamma" in FileAccess.get_file_as_string("user://brain.tscn"), "a default is stored")
	brain.free()
	brain = (load("user://brain.tscn") as PackedScene).instantiate()
	add_child(brain)
	add(Puppet.new())
	await ticks(1)
	var policy := brain.make_policy()
	check_equal([policy.get_setting("activation"), policy.get_setting("hidden")], ["tanh", "8"])
	check_equal([brain.algorithm, brain.optimizer_eps], ["dqn", 1e-16])


func test_settings_change_while_it_learns_if_they_can() -> void:
	var brain := add_brain()
	add(Puppet.new())
	await ticks(1)
	brain.learning_rate = 0.125
	check_equal(brain.get_metric("learning_rate"), 0.125)
	brain.gamma = 0.5
	check_logged("*/Brain: Cannot change gamma: *")
	brain.algorithm = "dqn"
	check_logged("*/Brain: Cannot change algorithm once learning has begun.")
	check_equal([brain.gamma, brain.algorithm], [0.99, "ppo"])


func test_a_dictionary_of_settings_is_checked() -> void:
	var brain := add_brain()
	brain.settings = {gamma = 1, gama = 0.5, hidden = "wide"}
	check_logged("*/Brain: There is no setting gama.")
	check_logged("*/Brain: The setting hidden cannot be a String.")
	check_equal(brain.settings, {"gamma": 1.0})


func test_advice_is_a_warning_once() -> void:
	var brain := add_brain({max_episode_decisions = 20})
	for i in 32:
		var puppet := add(Puppet.new())
		puppet.on_observe = func() -> void: puppet.seen = [randf()]
	await ticks(1600)
	check_equal(brain.get_advice().size(), 1)
	check_logged("*/Brain: %s:*" % brain.get_advice()[0].get_slice(":", 0))
	check("reward" in brain.get_advice()[0], brain.get_advice()[0])


func test_monitors_come_and_go() -> void:
	var room := Node.new()
	add_child(room)
	var brain := add_brain()
	add_brain({}, room)
	add_guessers(3)
	add(Guesser.new(), "Guesser", room)
	await ticks(11)
	check_equal(Performance.get_custom_monitor("Brain/episodes"), 30.0)
	check_equal(Performance.get_custom_monitor("Brain 2/episodes"), 10.0)
	check_above(Performance.get_custom_monitor("Brain/tick_usec"), 0)
	check_equal(Performance.get_custom_monitor_names().size(), 2 * brain.get_metrics().size())
	room.free()
	brain.free()
	check_equal(Performance.get_custom_monitor_names(), [])


func test_a_budget_spreads_learning_over_ticks() -> void:
	var updates := []
	add_guessers()
	for budget: int in [0, 1]:
		var brain := add_brain({budget_usec = budget})
		await ticks(100)
		updates.append(brain.get_metric("updates"))
		brain.free()
	check(updates[0] >= 160 and updates[1] > 0 and updates[1] < 70, str(updates))


func _inspected(brain: RLBrain) -> Array[String]:
	var names: Array[String] = []
	for property in brain.get_property_list():
		if property.usage & PROPERTY_USAGE_EDITOR:
			names.append(property.name)
	return names
