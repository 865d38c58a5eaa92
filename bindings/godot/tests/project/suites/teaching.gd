extends Suite


## The game turns every answer round, and says so.
class Overruled:
	extends Guesser

	func _act(action: Array) -> void:
		override_action([1 - action[0]])
		super([1 - action[0]])


func test_demonstrations_are_imitated() -> void:
	var brain := add_brain()
	var teacher := add(Guesser.new()) as Guesser
	teacher.shown = func() -> Array: return [teacher.answer()]
	await ticks(200)
	check_equal(teacher.totals.count(1.0), 199)
	check_equal(brain.get_metric("demonstrated_steps"), 199.0)
	teacher.free()
	add_guessers()
	brain.learning = false
	check_above(await score(brain), 0.9)


func test_a_playing_brain_lets_the_player_steer() -> void:
	var brain := add_brain({discrete_actions = [5]})
	var puppet := add(Puppet.new())
	await ticks(1)
	brain.learning = false
	puppet.shown = func() -> Array: return [3]
	await ticks(2)
	puppet.override_action([1])
	check_equal(puppet.actions.slice(1), [[3], [3]])
	check_equal(brain.get_metric("demonstrated_steps"), 0.0)


func test_the_real_action_is_learned_from() -> void:
	var brain := add_brain({algorithm = "dqn"})
	var overruled: Array[Puppet] = []
	for i in 64:
		overruled.append(add(Overruled.new()))
	await ticks(100)
	check_above(brain.get_metric("overridden_steps"), 6000)
	for each in overruled:
		each.free()
	add_guessers()
	brain.learning = false
	check_above(await score(brain), 0.9)
