class_name Car
extends RigidBody2D
## A car that knows nothing of learning: it has a wheel and a pedal, each from -1 to 1.

const ENGINE := 260.0
const BRAKES := 520.0
const DRAG := 0.55
## The most sideways force that the tyres give. Past it, the car slides.
const GRIP := 720.0
const TURN_RATE := 3.2

var wheel := 0
var pedal := 0
var color := Color.WHITE


## Forwards and to the right.
func local_velocity() -> Vector2:
	return linear_velocity.rotated(-rotation)


func place(where: Transform2D) -> void:
	global_transform = where
	PhysicsServer2D.body_set_state(get_rid(), PhysicsServer2D.BODY_STATE_TRANSFORM, where)
	linear_velocity = Vector2.ZERO
	angular_velocity = 0


func _physics_process(_delta: float) -> void:
	var velocity := local_velocity()
	var push := ENGINE if pedal > 0 else pedal * minf(BRAKES, velocity.x * 10)
	var force := Vector2(push - DRAG * velocity.x, clampf(-velocity.y * 12, -GRIP, GRIP))
	apply_central_force(force.rotated(rotation) * mass)
	var turn := wheel * TURN_RATE * clampf(velocity.x / 120, 0, 1)
	angular_velocity = lerpf(angular_velocity, turn, 0.3)


func _draw() -> void:
	var body: Array[Vector2] = [
		Vector2(-12, -6), Vector2(7, -6), Vector2(13, -3), Vector2(13, 3), Vector2(7, 6), Vector2(-12, 6)
	]
	for tyre: Vector2 in [Vector2(-10, -8), Vector2(4, -8), Vector2(-10, 4), Vector2(4, 4)]:
		draw_rect(Rect2(tyre, Vector2(6, 4)), Color("10131a"))
	draw_colored_polygon(body, color)
	draw_rect(Rect2(-5, -4, 10, 8), Color("1b2433"))
	draw_rect(Rect2(-4, -4, 5, 8), color.lightened(0.3))
	draw_rect(Rect2(-14, -7, 3, 14), color.darkened(0.35))
