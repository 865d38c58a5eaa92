class_name Ring
extends Node2D
## One match: two fighters, and their bolts. The third hit wins.

signal hit(target: Fighter)
signal won(winner: Fighter)

const RADIUS := 290.0
const BOLT_SPEED := 400.0
## The fighters repel each other within this distance, so that a bolt can always be dodged.
const GAP := 190.0

var fighters: Array[Fighter] = [Fighter.new(), Fighter.new()]
var bolts: Array[Bolt] = []


class Bolt:
	var shooter: Fighter
	var position: Vector2
	var heading: Vector2

	func _init(source: Fighter, direction: Vector2) -> void:
		shooter = source
		position = source.position + direction * Fighter.RADIUS
		heading = direction


func _ready() -> void:
	for seat in 2:
		fighters[seat].arena = self
		fighters[seat].seat = seat
		fighters[seat].rival = fighters[1 - seat]
		add_child(fighters[seat])
	fighters[0].episode_ended.connect(_line_up.unbind(1))
	_line_up()


func _physics_process(delta: float) -> void:
	var apart := fighters[1].position - fighters[0].position
	var push := apart.normalized() * maxf(GAP - apart.length(), 0) * 50 * delta
	fighters[0].velocity -= push
	fighters[1].velocity += push
	for fighter in fighters:
		fighter.move(delta)
	for i in range(bolts.size() - 1, -1, -1):
		var bolt := bolts[i]
		bolt.position += bolt.heading * BOLT_SPEED * delta
		var has_hit := bolt.position.distance_to(bolt.shooter.rival.position) < Fighter.RADIUS + 5
		if has_hit:
			_score(bolt.shooter)
		if has_hit or bolt.position.length() > RADIUS:
			bolts.remove_at(i)


func _score(shooter: Fighter) -> void:
	shooter.add_reward(1)
	shooter.rival.add_reward(-1)
	shooter.rival.health -= 1
	hit.emit(shooter.rival)
	if shooter.rival.health == 0:
		shooter.end_episode()
		won.emit(shooter)


func _line_up() -> void:
	var start := Vector2.from_angle(randf_range(-0.6, 0.6)) * RADIUS * 0.7
	bolts.clear()
	for fighter in fighters:
		start = -start
		fighter.position = start
		fighter.velocity = Vector2.ZERO
		fighter.health = Fighter.FULL_HEALTH
		fighter.reload = Fighter.RELOAD_SECONDS
