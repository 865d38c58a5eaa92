extends Suite


class Deaf:
	extends RLCharacter

	func _observe() -> Array:
		return [1]


class Masked:
	extends Puppet
	var mask := [true, true]

	func _get_action_mask() -> Array:
		return mask


func test_a_bad_observation_stops_only_its_character() -> void:
	var endless := []
	endless.append(endless)
	var cases := {
		Long = [[1, 2, 3], "3 numbers, but the brain's first character gave 1."],
		Short = [[], "0 numbers, but*"],
		Huge = [range(100_000), "100000 numbers, but*"],
		Text = [[1, "two"], "String at index 1, where a finite number should be."],
		Nothing = [null, "null, where*"],
		Keyed = [{a = 1}, "Dictionary, where*"],
		Thing = [[self], "Object at index 0*"],
		Undefined = [[NAN], "NAN at index 0*"],
		Infinite = [[1e300], "INF at index 0*"],
		Endless = [endless, "arrays that are nested too deeply*"],
	}
	add_brain()
	var sound := add(Puppet.new())
	for title: String in cases:
		add(Puppet.new(), title).seen = cases[title][0]
	await ticks(5)
	for title: String in cases:
		check_logged("/root/Runner/Test/%s: _observe() returned %s" % [title, cases[title][1]])
		check_equal((get_node(title) as Puppet).actions, [])
	check_equal(sound.actions.size(), 5)
	(get_node("Long") as Puppet).seen = [1]
	await ticks(1)
	check_equal((get_node("Long") as Puppet).actions.size(), 1)
	endless.clear()


func test_a_bad_first_observation_sets_no_size() -> void:
	add_brain()
	add(Puppet.new(), "Empty").seen = []
	var sound := add(Puppet.new())
	await ticks(2)
	check_logged("*/Empty: _observe() returned an empty array*")
	check_equal(sound.actions.size(), 2)


func test_missing_methods() -> void:
	add_brain()
	for character: RLCharacter in [RLCharacter.new(), Deaf.new()]:
		character.name = "Deaf" if character is Deaf else "Bare"
		add_child(character)
	await ticks(3)
	check_logged("*/Bare: Its script needs func _observe().")
	check_logged("*/Deaf: Its script needs func _act(action: Array).")


func test_bad_masks() -> void:
	add_brain()
	var sound := add(Masked.new())
	(add(Masked.new(), "Long") as Masked).mask = [1, 1, 1]
	(add(Masked.new(), "Stuck") as Masked).mask = [0, 0]
	await ticks(3)
	check_logged("*/Long: _get_action_mask() returned 3 numbers, but the options come to 2.")
	check_logged("*/Stuck: Cannot decide: *mask*")
	check_equal(sound.actions.size(), 3)


func test_a_mask_that_comes_late() -> void:
	add_brain()
	add(Puppet.new())
	add(Masked.new(), "Late")
	await ticks(2)
	check_logged("*/Late: It has _get_action_mask(), but its brain began without one.")


func test_bad_rewards() -> void:
	var brain := add_brain()
	var puppet := add(Puppet.new())
	await ticks(1)
	puppet.add_reward(NAN)
	check_logged("*/Puppet: A reward must be finite, not nan.")
	puppet.add_reward(3e38)
	puppet.add_reward(3e38)
	await ticks(3)
	check_logged("*/Brain: An episode was dropped: *finite*")
	check_equal([puppet.beginnings, puppet.actions.size(), brain.get_metric("episodes")], [2, 3, 0.0])


func test_bad_demonstrations_and_overrides() -> void:
	add_brain()
	add(Puppet.new(), "Long").shown = func() -> Array: return [1, 1]
	add(Puppet.new(), "Wild").shown = func() -> Array: return [7]
	var texter := add(Puppet.new(), "Texter")
	var rebel := add(Puppet.new(), "Rebel")
	await ticks(3)
	texter.override_action(["left"])
	rebel.override_action([0.5])
	check_logged("*/Long: _demonstrate() returned 2 numbers, but an action has 1.")
	check_logged("*/Wild: Cannot demonstrate: *7*")
	check_logged("*/Texter: override_action() was given String at index 0*")
	check_logged("*/Rebel: Cannot override: *0.5*")


func test_a_brain_that_cannot_start_says_why_and_tries_again() -> void:
	var puppet := add(Puppet.new())
	var cases := {
		{discrete_actions = []}: "Cannot learn: *action*",
		{gamma = 7}: "Cannot learn: *gamma*",
		{algorithm = "magic"}: "Cannot learn: *magic*",
		{algorithm = "sac"}: "Cannot learn: *",
		{learning = false}: "It has nothing to play*",
		{learning = false, policy = RLPolicy.new()}: "Cannot play its policy: *",
	}
	for properties: Dictionary in cases:
		var brain := add_brain(properties)
		await ticks(4)
		check_logged("*/Brain: " + cases[properties])
		check_equal(puppet.actions, [])
		brain.free()
	var mended := add_brain({gamma = 7})
	await ticks(3)
	check_logged("*gamma*")
	mended.gamma = 0.9
	await ticks(2)
	check_equal(puppet.actions.size(), 2)


func test_bad_calls_on_a_brain() -> void:
	var brain := add_brain()
	check(brain.make_policy() == null, "there is a policy")
	check_logged("*/Brain: make_policy() came before the brain had begun to learn.")
	check(brain.save_checkpoint() == ERR_UNCONFIGURED, "a save began")
	check_logged("*/Brain: save_checkpoint() needs a checkpoint_path.")
	brain.decision_interval = -1
	check_logged("*/Brain: decision_interval must be from 0 to 3600, not -1.")
	brain.set("policy", Curve.new())
	check_logged("*/Brain: policy must be of class RLPolicy*")
	add(Puppet.new()).set("brain", self)
	check_logged("*/Puppet: brain must be of class RLBrain*")
	brain.set("learning", "yes")
	await ticks(1)
	check_equal(brain.get_metric("stepz"), 0.0)
	check_logged("*/Brain: Cannot read a metric: *stepz*")
	check(brain.make_past_policy(0) == null, "there is a past policy")
	check_logged("*/Brain: Cannot make a policy: *players*")
	check_equal([brain.decision_interval, brain.policy, brain.learning], [1, null, true])
