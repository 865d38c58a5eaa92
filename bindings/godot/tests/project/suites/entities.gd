extends Suite

## The first option passes, and each of the others is an entry of the second list.
const PICKING := {entities = "2x1,4x3", discrete_actions = [5], entity_choices = [1]}


## Earns 1 for picking the fruit that is ripe. It has no _observe().
class Picker:
	extends RLCharacter
	var fewest := 2
	var most := 4
	var _fruit := []
	var _ripe := 0

	func _begin_episode() -> void:
		_fruit.resize(randi_range(fewest, most))
		_ripe = randi() % _fruit.size()
		for i in _fruit.size():
			_fruit[i] = [Vector2(randf(), randf()) * 500, i == _ripe]

	func _get_entities() -> Array:
		return [range(randi() % 3), _fruit]

	func _act(action: Array) -> void:
		add_reward(1 if action[0] == 1 + _ripe else 0)
		end_episode()


class Lister:
	extends Puppet
	var lists: Variant = [[], []]

	func _get_entities() -> Variant:
		return lists


class MaskedLister:
	extends Lister

	func _get_action_mask() -> Array:
		return [false, true, false, true, true]


## The sign to tell is in its observation, and in each of its two lists, where a test chooses.
class Spy:
	extends Guesser
	var place := 0

	func _observe() -> Array:
		return [_clue(0), _clue(1)]

	func _get_entities() -> Array:
		return [[_clue(2)], [_clue(3)]]

	func _clue(index: int) -> float:
		return seen[0] if index == place else randf_range(-1, 1)


func test_it_picks_an_entry_and_then_from_a_longer_list() -> void:
	var brain := add_brain(PICKING)
	var pickers := _add_pickers()
	await ticks(150)
	var policy := brain.make_policy()
	brain.free()
	brain = add_brain({learning = false, policy = policy})
	check_above(await score(brain), 0.9)
	for picker in pickers:
		picker.fewest = 16
		picker.most = 16
	check(await score(brain) < 0.4, "it saw past its room")
	check_logged("*/Brain: List 1 of _get_entities() is too long: *past 4 *4x3 in entities*")
	brain.entities = "2x1,16x3"
	check_above(await score(brain), 0.9)
	brain.entities = "2x1,16x2"
	await ticks(1)
	check_logged("*/Brain: Cannot play its policy: *only their room can change.")


func test_a_checkpoint_with_lists_resumes_with_more_characters() -> void:
	var properties := PICKING.merged({checkpoint_path = fresh_path(), entity_attention = 2})
	var brain := add_brain(properties)
	_add_pickers()
	await ticks(150)
	brain.free()
	_add_pickers()
	brain = add_brain(properties)
	check_above(await score(brain), 0.7)
	check_equal(brain.make_policy().get_setting("slots"), "128")


func test_only_entries_that_are_there_and_allowed_are_chosen() -> void:
	add_brain(PICKING)
	var lister := add(MaskedLister.new()) as Lister
	lister.lists = [[], PackedVector3Array([Vector3.UP, Vector3.DOWN, Vector3.LEFT])]
	await ticks(60)
	check_equal(lister.actions.count([1]) + lister.actions.count([3]), 60)
	check([1] in lister.actions and [3] in lister.actions, "one was never chosen")


func test_the_policy_does_not_see_what_is_for_the_critic() -> void:
	var spies: Array[Spy] = []
	for i in 64:
		spies.append(add(Spy.new()))
	for place in 4:
		for spy in spies:
			spy.place = place
		var brain := add_brain({entities = "1x1,1x1", critic_features = 1, critic_lists = 1})
		await ticks(150)
		brain.learning = false
		var mean := await score(brain)
		check(mean < 0.6 if place % 2 else mean > 0.9, "%s from place %d" % [mean, place])
		brain.free()


func test_bad_lists_stop_only_their_character() -> void:
	var cases := {
		Nothing = [null, "something other than an array of 2 lists*"],
		Few = [[[]], "something other than an array of 2 lists*"],
		Flat = [[[], 7], "int as list 1, which must be an array."],
		Narrow = [[[], [Vector3.UP, Vector2.UP]], "in entry 1 of list 1 2 numbers, but*3."],
		Undefined = [[[NAN], []], "in entry 0 of list 0 NAN*"],
	}
	add_brain(PICKING)
	var sound := add(Lister.new())
	add(Puppet.new(), "Listless")
	for title: String in cases:
		(add(Lister.new(), title) as Lister).lists = cases[title][0]
	await ticks(3)
	for title: String in cases:
		check_logged("*/%s: _get_entities() returned %s" % [title, cases[title][1]])
	check_logged("*/Listless: Its script needs func _get_entities().")
	check_equal(sound.actions, [[0], [0], [0]])


func test_lists_need_the_right_settings() -> void:
	add(Lister.new())
	var cases := {
		{}: "*/Puppet: It has _get_entities(), but its brain has no entities.",
		{entities = "many"}: "*/Brain: Cannot learn: *must be like 24x3*",
		{entities = "2x1,4x3", critic_features = 2}: "*/Brain: Cannot learn: *critic_features*",
	}
	for properties: Dictionary in cases:
		var brain := add_brain(properties)
		await ticks(3)
		check_logged(cases[properties])
		brain.free()


func _add_pickers() -> Array[Picker]:
	var pickers: Array[Picker] = []
	for i in 64:
		pickers.append(Picker.new())
		add_child(pickers[i])
	return pickers
