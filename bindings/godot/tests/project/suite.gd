class_name Suite
extends Node
## What the tests share.

var logged: Log
var failures: Array[String] = []
var checks := 0


class Log:
	extends Logger
	var messages: Array[String] = []

	func _log_error(
		_function: String,
		_file: String,
		_line: int,
		code: String,
		rationale: String,
		_notify: bool,
		_kind: int,
		_backtraces: Array[ScriptBacktrace]
	) -> void:
		messages.append(code + rationale)


## A character whose methods a test replaces.
class Puppet:
	extends RLCharacter
	var seen: Variant = [0.0]
	var actions: Array[Array] = []
	var totals: Array[float] = []
	var beginnings := 0
	var on_begin := func() -> void: pass
	var on_observe := func() -> void: pass
	var on_act := func(_action: Array) -> void: pass
	var shown := func() -> Variant: return []

	func _init() -> void:
		episode_ended.connect(totals.append)

	func _begin_episode() -> void:
		beginnings += 1
		on_begin.call()

	func _observe() -> Variant:
		# The hook may free this node.
		var answer: Variant = seen
		on_observe.call()
		return answer

	func _demonstrate() -> Variant:
		return shown.call()

	func _act(action: Array) -> void:
		actions.append(action)
		on_act.call(action)


## Sees a number, and earns 1 for telling its sign.
class Guesser:
	extends Puppet

	func _begin_episode() -> void:
		seen = [randf_range(-1, 1)]

	func answer() -> int:
		return 1 if seen[0] > 0 else 0

	func _act(action: Array) -> void:
		add_reward(1 if action[0] == answer() else 0)
		end_episode()


func check(is_true: bool, what: String) -> void:
	checks += 1
	if not is_true:
		failures.append(what)


func check_equal(actual: Variant, expected: Variant) -> void:
	check(typeof(actual) == typeof(expected) and actual == expected, "%s is not %s" % [actual, expected])


func check_above(actual: float, least: float) -> void:
	check(actual > least, "%s is not above %s" % [actual, least])


## Exactly one message must match the pattern, in which * stands for anything.
func check_logged(pattern: String) -> void:
	var matching := logged.messages.filter(func(text: String) -> bool: return text.match(pattern))
	check(matching.size() == 1, "%d messages match %s" % [matching.size(), pattern])
	for text: String in matching:
		logged.messages.erase(text)


## Returns once the brains have had that many more ticks.
func ticks(count: int) -> void:
	for i in count:
		await get_tree().physics_frame
	await get_tree().process_frame


## It decides at every tick between two options, and repeats exactly.
func add_brain(properties := {}, parent: Node = self) -> RLBrain:
	var brain := RLBrain.new()
	brain.name = "Brain"
	brain.decision_interval = 1
	brain.budget_usec = 0
	brain.discrete_actions = [2]
	for key: String in properties:
		brain.set(key, properties[key])
	parent.add_child(brain)
	return brain


func add(character: Puppet, title := "Puppet", parent: Node = self) -> Puppet:
	character.name = title
	parent.add_child(character)
	return character


func add_guessers(count := 64) -> Array[Puppet]:
	var guessers: Array[Puppet] = []
	for i in count:
		guessers.append(add(Guesser.new()))
	return guessers


## The mean reward of the episodes that end in the next ticks.
func score(brain: RLBrain, count := 10) -> float:
	var totals: Array[float] = []
	var keep := func(_who: RLCharacter, total: float) -> void: totals.append(total)
	await ticks(1)
	brain.episode_ended.connect(keep)
	await ticks(count)
	brain.episode_ended.disconnect(keep)
	return totals.reduce(func(sum: float, total: float) -> float: return sum + total, 0.0) / totals.size()


func fresh_path() -> String:
	return "user://größe %d/%d.safetensors" % [Time.get_unix_time_from_system(), Time.get_ticks_usec()]
