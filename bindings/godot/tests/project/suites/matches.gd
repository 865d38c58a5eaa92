extends Suite


## Players take 1 to 3 stones in turn, and whoever takes the last wins.
class Nim:
	extends Node
	var stones := 0
	var players: Array[Puppet] = [Puppet.new(), Puppet.new()]

	func _ready() -> void:
		for seat in 2:
			players[seat].arena = self
			players[seat].seat = seat
			players[seat].on_act = _take.bind(seat)
			add_child(players[seat])
		players[0].on_begin = _offer.bind(0, 7)

	func _offer(seat: int, count: int) -> void:
		stones = count
		players[seat].seen = range(7).map(func(i: int) -> bool: return i + 1 == count)
		players[seat].request_decision()

	func _take(action: Array, seat: int) -> void:
		if stones > action[0] + 1:
			_offer(1 - seat, stones - action[0] - 1)
			return
		players[seat].add_reward(1)
		players[1 - seat].add_reward(-1)
		players[seat].end_episode()


func test_self_play_solves_a_game_of_turns() -> void:
	var brain := add_brain({players = 2, discrete_actions = [3], decision_interval = 0})
	var games: Array[Nim] = []
	for i in 40:
		games.append(Nim.new())
		add_child(games[i])
	await ticks(900)
	check_above(brain.get_metric("rating"), 1200)
	check_equal(brain.make_past_policy(0).get_setting("rating"), "1200")

	brain.learning = false
	games[0].players[1].shown = func() -> Array: return [randi() % 3]
	await ticks(200)
	check_equal(games[0].players[0].totals.slice(-30).count(1.0), 30)
	check_equal(games[0].players[1].totals.slice(-30).count(-1.0), 30)


func test_a_match_that_runs_out_of_turns_restarts_with_its_first_seat() -> void:
	add_brain({players = 2, discrete_actions = [3], decision_interval = 0, max_episode_decisions = 1})
	var game := Nim.new()
	add_child(game)
	await ticks(5)
	check_equal([game.players[0].actions.size(), game.players[1].actions.size()], [5, 0])


func test_a_match_outlasts_a_seat() -> void:
	var brain := add_brain({players = 2})
	var leaver := add(Puppet.new())
	var stayer := add(Puppet.new())
	var heard := []
	brain.episode_ended.connect(func(who: RLCharacter, total: float) -> void: heard.append([who, total]))
	await ticks(2)
	leaver.add_reward(-1)
	leaver.free()
	await ticks(2)
	check_equal([stayer.actions.size(), heard], [4, []])
	stayer.add_reward(1)
	stayer.truncate_episode()
	await ticks(1)
	check_equal(heard, [[null, -1.0], [stayer, 1.0]])


func test_a_seat_that_has_left_the_tree_can_end_its_match() -> void:
	add_brain({players = 2})
	var leaver := add(Puppet.new())
	var stayer := add(Puppet.new())
	await ticks(2)
	remove_child(leaver)
	leaver.end_episode()
	await ticks(1)
	check_equal(stayer.totals, [0.0])
	leaver.free()


func test_a_chosen_seat_is_kept_and_a_full_match_refused() -> void:
	var brain := add_brain({players = 2})
	var heard := []
	brain.episode_ended.connect(func(who: RLCharacter, _total: float) -> void: heard.append(who.name))
	var anywhere := add(Puppet.new(), "Anywhere")
	add(Puppet.new(), "Third")
	add(Puppet.new(), "First").seat = 0
	await ticks(2)
	anywhere.end_episode()
	await ticks(1)
	check_equal(heard, [&"First", &"Anywhere"])
	check_logged("*/Third: Its seat is taken, or its match is full*")
