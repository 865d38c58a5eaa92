extends Suite


func test_a_freed_character_is_learned_from() -> void:
	var brain := add_brain()
	var heard := []
	brain.episode_ended.connect(func(who: RLCharacter, total: float) -> void: heard.append([who, total]))
	var puppet := add(Puppet.new())
	await ticks(3)
	puppet.add_reward(-5)
	puppet.free()
	await ticks(1)
	check_equal(heard, [[null, -5.0]])
	check_equal([brain.get_metric("episodes"), brain.get_metric("episode_return")], [1.0, -5.0])


func test_a_character_that_is_about_to_be_freed_begins_no_episode() -> void:
	var brain := add_brain({max_characters = 1})
	var heard := []
	brain.episode_ended.connect(func(_who: RLCharacter, total: float) -> void: heard.append(total))
	var body := Node.new()
	add_child(body)
	var puppet := add(Puppet.new(), "Puppet", body)
	await ticks(2)
	var heir := add(Puppet.new())
	puppet.episode_ended.connect(body.queue_free.unbind(1))
	puppet.add_reward(-1)
	puppet.end_episode()
	await ticks(3)
	check_equal([heard, brain.get_metric("episodes"), heir.actions.size()], [[-1.0], 1.0, 3])


func test_a_reward_counts_just_after_leaving_the_tree() -> void:
	add_brain()
	var puppet := add(Puppet.new())
	await ticks(2)
	remove_child(puppet)
	puppet.add_reward(-5)
	await ticks(1)
	var other := add(Puppet.new())
	await ticks(1)
	puppet.add_reward(-7)
	other.end_episode()
	await ticks(1)
	check_equal([puppet.totals, other.totals], [[-5.0], [0.0]])
	puppet.free()


func test_short_lives_teach() -> void:
	var brain := add_brain()
	for tick in 150:
		var guessers := add_guessers()
		await ticks(1)
		for guesser in guessers:
			guesser.free()
	add_guessers()
	brain.learning = false
	check_above(await score(brain), 0.9)


func test_a_crowd_waits_for_places() -> void:
	add_brain({max_characters = 1})
	var first := add(Puppet.new())
	var second := add(Puppet.new())
	await ticks(3)
	check_logged("*/Brain: Too many characters: those past 1 wait*")
	first.free()
	await ticks(2)
	check_equal(second.actions.size(), 2)


func test_room_is_made_for_those_present() -> void:
	var brain := add_brain()
	add_guessers(200)
	await ticks(2)
	check_equal(brain.get_metric("episodes"), 200.0)


func test_characters_outlive_their_brain() -> void:
	var brain := add_brain()
	var puppet := add(Puppet.new())
	await ticks(2)
	brain.free()
	puppet.add_reward(1)
	puppet.override_action([0])
	puppet.end_episode()
	await ticks(2)
	check_logged("*/Puppet: It has no brain*")
	add_brain()
	await ticks(3)
	check_equal([puppet.actions.size(), puppet.beginnings], [4, 2])


func test_a_scene_keeps_its_learning_while_out_of_the_tree() -> void:
	var level := Node.new()
	add_child(level)
	var brain := add_brain({}, level)
	var puppet := add(Puppet.new(), "Puppet", level)
	await ticks(5)
	remove_child(level)
	await ticks(5)
	add_child(level)
	await ticks(5)
	check_equal([puppet.actions.size(), puppet.totals], [10, []])
	check_equal(brain.get_metric("steps"), 10.0)


func test_anything_can_be_freed_in_any_callback() -> void:
	for hook: String in ["on_begin", "on_observe", "shown", "on_act", "episode_ended", "brain_signal"]:
		for victim: String in ["itself", "others", "brain", "level"]:
			for delay: int in [0, 2]:
				await _free_during(hook, victim, delay)


func test_random_mischief() -> void:
	for players: int in [1, 2]:
		var level := Node.new()
		add_child(level)
		var brain := add_brain({players = players, max_episode_decisions = 5}, level)
		var arenas: Array[Node] = [self, level, brain]
		for tick in 1500:
			if level.get_child_count() < 7:
				_add_imp(brain, level, arenas.pick_random())
			await ticks(1)
		check_above(brain.get_metric("episodes"), 100)
		level.free()
	logged.messages.assign(logged.messages.filter(func(text: String) -> bool: return not "is full" in text))


func _add_imp(brain: RLBrain, level: Node, arena: Node) -> void:
	var imp := Puppet.new()
	var mischief := _do_mischief.bind(brain, level, imp)
	imp.arena = arena
	imp.on_begin = mischief
	imp.on_observe = mischief
	imp.on_act = mischief.unbind(1)
	imp.episode_ended.connect(mischief.unbind(1))
	add(imp, "Imp", level)


func _do_mischief(brain: RLBrain, level: Node, culprit: Puppet) -> void:
	var victim := level.get_children().pick_random() as Puppet
	if not victim:
		return
	victim.add_reward(randf())
	victim.seen = [randf()]
	match randi() % 60:
		0, 1:
			victim.end_episode()
		2, 3:
			victim.truncate_episode()
		4:
			victim.queue_free()
		5 when victim != culprit:
			victim.free()
		6:
			victim.seat = -1 - victim.seat
		7:
			level.remove_child(victim)
			level.add_child(victim)
		8 when brain.get_metric("steps") > 0:
			brain.learning = randf() < 0.8
		9 when randf() < 0.2:
			level.remove_child(brain)
			level.add_child(brain)


## Godot will not free() an object while its own method runs, but does free it with its parent.
func _free_during(hook: String, victim: String, delay: int) -> void:
	var level := Node.new()
	add_child(level)
	var brain := add_brain({max_episode_decisions = 1}, level)
	var groups := {itself = Node.new(), others = Node.new(), brain = Node.new(), level = level}
	for key: String in ["itself", "others", "brain"]:
		level.add_child(groups[key])
	brain.reparent(groups.brain)
	var puppets: Array[Puppet] = []
	for group: Node in [groups.others, groups.itself, groups.others]:
		puppets.append(add(Puppet.new(), "Puppet", group))
		puppets[-1].brain = brain
	if delay:
		await ticks(delay)

	var doomed := weakref(groups[victim]) as WeakRef
	var destroy := func() -> void:
		if doomed.get_ref():
			doomed.get_ref().free()
	match hook:
		"episode_ended":
			puppets[1].episode_ended.connect(destroy.unbind(1))
		"brain_signal":
			brain.episode_ended.connect(destroy.unbind(2))
		_:
			puppets[1].set(hook, destroy.unbind(1) if hook == "on_act" else destroy)
	await ticks(4)
	check(doomed.get_ref() == null, "%s was not freed in %s" % [victim, hook])
	if victim == "itself":
		check_equal(puppets[2].actions.size(), delay + 4)
	if victim != "level":
		level.free()
	# Those are Godot's own complaints, and the orphans'.
	var expected := RegEx.create_from_string("has no brain|while a signal is being emitted")
	logged.messages.assign(logged.messages.filter(func(text: String) -> bool: return not expected.search(text)))
