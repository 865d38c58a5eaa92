extends Node
## Scripts take the player's seat. The shipped opponent must win most duels against each, and lose few.

const DUELS := 100

var _duel: Duel
var _strafe := 1


func run(run_seed: int) -> bool:
	var has_won := true
	for style: Callable in [_wander, _circle, _dodge]:
		seed(run_seed)
		_duel = (load("res://duel/duel.tscn") as PackedScene).instantiate()
		(_duel.get_node("Brain") as RLBrain).seed = run_seed
		add_child(_duel)
		var fighter := _duel.take_seat()
		var ended: Array[float] = []
		fighter.rival.episode_ended.connect(ended.append)
		while ended.size() < DUELS:
			await get_tree().physics_frame
			if randf() < 0.02:
				_strafe = -_strafe
			style.call(fighter)
		print("against %s: won %d and lost %d of %d" % [style.get_method(), _duel.wins[1], _duel.wins[0], DUELS])
		has_won = has_won and _duel.wins[1] > 0.5 * DUELS and _duel.wins[0] < 0.2 * DUELS
		_duel.free()
	return has_won


## Moves at random, and fires straight at its rival.
func _wander(fighter: Fighter) -> void:
	if randf() < 0.05:
		fighter.thrust = Vector2.from_angle(randf() * TAU)
	fighter.fire(fighter.facing())


## Moves sideways, and fires at where its rival is heading.
func _circle(fighter: Fighter) -> void:
	fighter.thrust = Vector2.from_angle(fighter.facing() + _strafe * PI / 2)
	var flight := fighter.position.distance_to(fighter.rival.position) / Ring.BOLT_SPEED
	fighter.fire(fighter.position.angle_to_point(fighter.rival.position + fighter.rival.velocity * flight / 2))


## The same, but steps aside from a bolt that has been on its way for a fifth of a second, as a person might.
func _dodge(fighter: Fighter) -> void:
	_circle(fighter)
	for bolt in fighter.ring.bolts:
		var offset := fighter.position - bolt.position
		var is_seen := bolt.position.distance_to(fighter.rival.position) > Ring.BOLT_SPEED / 5
		if bolt.shooter == fighter.rival and is_seen and offset.dot(bolt.heading) > 0:
			var side := bolt.heading.orthogonal()
			fighter.thrust = side if (offset + fighter.velocity / Fighter.DRAG).dot(side) > 0 else -side
