class_name Fighter
extends RLCharacter
## One side of a duel. It sees and moves relative to its rival, so both seats look the same.

const RADIUS := 17.0
const THRUST := 1500.0
const DRAG := 6.0
const RELOAD_SECONDS := 0.7
const FULL_HEALTH := 3
## How far to the side of the rival each option of the trigger aims. The first holds fire.
const AIMS: Array[float] = [0.0, 0.0, -0.2, 0.2, -0.45, 0.45]

var rival: Fighter
var position := Vector2.ZERO
var velocity := Vector2.ZERO
var thrust := Vector2.ZERO
var reload := 0.0
var health := FULL_HEALTH

@onready var ring: Ring = arena


func facing() -> float:
	return position.angle_to_point(rival.position)


func move(delta: float) -> void:
	velocity += (thrust * THRUST - velocity * DRAG) * delta
	position += velocity * delta
	if position.length() > Ring.RADIUS - RADIUS:
		position = position.limit_length(Ring.RADIUS - RADIUS)
		velocity = velocity.slide(position.normalized())
	reload = maxf(reload - delta, 0)


func fire(angle: float) -> void:
	if reload == 0:
		reload = RELOAD_SECONDS
		ring.bolts.append(Ring.Bolt.new(self, Vector2.from_angle(angle)))


func _observe() -> Array:
	var turn := -facing()
	return [
		position.distance_to(rival.position),
		position.rotated(turn),
		velocity.rotated(turn),
		rival.velocity.rotated(turn),
		[reload, rival.reload, health, rival.health],
	]


## Each bolt of the rival's: where it is, where it is heading, and by how much it would miss.
func _get_entities() -> Array:
	var turn := -facing()
	var threats := []
	for bolt in ring.bolts:
		if bolt.shooter == rival:
			var offset := bolt.position - position
			threats.append([offset.rotated(turn), bolt.heading.rotated(turn), offset.cross(bolt.heading)])
	return [threats]


func _get_action_mask() -> Array:
	var is_loaded := reload == 0
	return [[1, 1, 1], [1, 1, 1], [true, is_loaded, is_loaded, is_loaded, is_loaded, is_loaded]]


func _act(action: Array) -> void:
	thrust = Vector2(action[0] - 1, action[1] - 1).normalized().rotated(facing())
	if action[2] > 0:
		fire(facing() + AIMS[action[2]])
