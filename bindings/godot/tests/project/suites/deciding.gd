extends Suite


class Masked:
	extends Puppet

	func _get_action_mask() -> Array:
		return [[false, false, true], [true, false]]


func test_each_algorithm_learns() -> void:
	add_guessers()
	for algorithm: String in ["ppo", "dqn", "pqn"]:
		var brain := add_brain({algorithm = algorithm})
		await ticks(400 if algorithm == "pqn" else 150)
		brain.learning = false
		check_above(await score(brain), 0.9)
		brain.free()


func test_an_action_has_ints_and_then_floats() -> void:
	add_brain({discrete_actions = [3, 2], action_low = [10], action_high = [20]})
	var puppet := add(Puppet.new())
	await ticks(20)
	check_equal(puppet.actions.size(), 20)
	for action in puppet.actions:
		check_equal(action.map(func(value: Variant) -> int: return typeof(value)), [TYPE_INT, TYPE_INT, TYPE_FLOAT])
		check(action[0] in [0, 1, 2] and action[2] >= 10 and action[2] <= 20, str(action))


func test_an_observation_is_flattened() -> void:
	var brain := add_brain()
	var rays := PackedFloat32Array([1, 2])
	add(Puppet.new()).seen = [1, true, Vector2.ONE, [Vector3i.ONE, [rays]], Color.RED, Basis()]
	await ticks(1)
	check_equal(brain.make_policy().get_setting("observation_shape"), "22")


func test_a_mask_forbids_options() -> void:
	add_brain({discrete_actions = [3, 2]})
	var puppet := add(Masked.new())
	await ticks(30)
	check_equal(puppet.actions.count([2, 0]), 30)


func test_decisions_keep_their_interval_and_spread_over_it() -> void:
	var brain := add_brain({decision_interval = 4})
	var puppets: Array[Puppet] = []
	for i in 8:
		puppets.append(add(Puppet.new()))
	for tick in 12:
		await ticks(1)
		check_equal(brain.get_metric("steps"), 2.0 * tick + 2)
	for puppet in puppets:
		check_equal(puppet.actions.size(), 3)


func test_decisions_on_request() -> void:
	add_brain({decision_interval = 0})
	var puppet := add(Puppet.new())
	await ticks(5)
	puppet.request_decision()
	check_equal(puppet.actions.size(), 0)
	await ticks(5)
	check_equal(puppet.actions.size(), 1)


func test_an_end_cancels_only_earlier_requests() -> void:
	add_brain({decision_interval = 0})
	var puppet := add(Puppet.new())
	await ticks(1)
	puppet.request_decision()
	puppet.end_episode()
	await ticks(2)
	check_equal(puppet.actions.size(), 0)
	puppet.end_episode()
	puppet.request_decision()
	await ticks(2)
	check_equal(puppet.actions.size(), 1)


func test_the_last_turn_keeps_a_reward_that_takes_time() -> void:
	add_brain({decision_interval = 0, max_episode_decisions = 2})
	var puppet := add(Puppet.new())
	for turn in 5:
		puppet.request_decision()
		await ticks(3)
		puppet.add_reward(1)
	check_equal([puppet.totals, puppet.actions.size()], [[2.0, 2.0], 5])


func test_a_pause_stops_decisions() -> void:
	add_brain()
	var puppet := add(Puppet.new())
	var disabled := add(Puppet.new())
	disabled.process_mode = Node.PROCESS_MODE_DISABLED
	await ticks(2)
	get_tree().paused = true
	await ticks(5)
	get_tree().paused = false
	check_equal([puppet.actions.size(), disabled.actions.size()], [2, 0])


func test_frozen_time_stops_all_but_requested_decisions() -> void:
	add_brain({decision_interval = 3})
	var puppet := add(Puppet.new())
	await ticks(1)
	Engine.time_scale = 0
	await ticks(9)
	puppet.request_decision()
	await ticks(1)
	Engine.time_scale = 1
	await ticks(2)
	check_equal(puppet.actions.size(), 2)
	await ticks(1)
	check_equal(puppet.actions.size(), 3)


func test_rewards_add_up_to_the_signals() -> void:
	var brain := add_brain({max_episode_decisions = 3})
	var puppet := add(Puppet.new())
	var heard := []
	brain.episode_ended.connect(func(who: RLCharacter, total: float) -> void: heard.append([who, total]))
	puppet.on_act = func(_action: Array) -> void: puppet.add_reward(2)
	await ticks(5)
	puppet.end_episode()
	puppet.add_reward(-10)
	await ticks(1)
	check_equal(heard, [[puppet, 6.0], [puppet, -6.0]])
	check_equal(puppet.totals, [6.0, -6.0])
	check_equal([puppet.beginnings, brain.get_metric("episodes")], [3, 2.0])


func test_only_a_truncation_observes_once_more() -> void:
	add_brain({decision_interval = 0})
	var puppet := add(Puppet.new())
	var looks := []
	for end: Callable in [puppet.end_episode, puppet.truncate_episode]:
		puppet.request_decision()
		await ticks(1)
		puppet.on_observe = func() -> void: looks.append(end.get_method())
		end.call()
		await ticks(1)
		puppet.on_observe = func() -> void: pass
	check_equal(looks, [&"truncate_episode"])


func test_a_character_finds_the_nearest_brain_or_its_own() -> void:
	var far := add_brain({discrete_actions = [2, 2]})
	var room := Node.new()
	add_child(room)
	add_brain({}, room)
	var puppet := add(Puppet.new(), "Puppet", room)
	await ticks(1)
	puppet.brain = far
	await ticks(1)
	check_equal([puppet.actions[0].size(), puppet.actions[1].size(), puppet.totals], [1, 2, []])


func test_temperature_loosens_play() -> void:
	var brain := add_brain()
	add_guessers()
	await ticks(150)
	brain.learning = false
	var best := await score(brain)
	brain.temperature = 100
	check_above(best, await score(brain) + 0.3)
	var steps := brain.get_metric("steps")
	brain.learning = true
	await ticks(3)
	check_above(brain.get_metric("steps"), steps)


func test_a_run_repeats_on_any_number_of_threads() -> void:
	var files := []
	for threads: int in [1, 2]:
		seed(5)
		var brain := add_brain({threads = threads})
		var guessers := add_guessers()
		await ticks(40)
		check_above(brain.get_metric("updates"), 0)
		files.append(brain.make_policy().data)
		for node: Node in guessers + [brain]:
			node.free()
	check(files[0] == files[1], "the policies differ")
