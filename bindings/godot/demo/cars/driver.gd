class_name Driver
extends RLCharacter
## All that the brain knows of a car: what it sees, what it can do, and what is good.

signal lap_completed(seconds: float)
signal crashed(place: Vector2)

const LAPS_IN_AN_EPISODE := 3
const PATIENCE_SECONDS := 3.0

@export var car: Car
@export var rays: RLRaySensor2D

var track: Track
## Returns an action for the brain to imitate, or [] to let it drive.
var teacher := func() -> Array: return []
## How far it has come, as an index into the middle of the track.
var progress := 0
var laps := 0
var _lap_seconds := 0.0
var _stalled_seconds := 0.0


func _ready() -> void:
	car.body_entered.connect(_on_wall_hit.unbind(1))


func _begin_episode() -> void:
	progress = 0
	laps = 0
	_lap_seconds = 0
	_stalled_seconds = 0
	var start := track.point(0) + track.heading(0).orthogonal() * randf_range(-22, 22)
	car.place(Transform2D(track.heading(0).angle() + randf_range(-0.15, 0.15), start))


func _observe() -> Array:
	_reward_progress()
	return [rays.sense(), car.local_velocity()]


func _act(action: Array) -> void:
	car.wheel = action[0] - 1
	car.pedal = action[1] - 1


func _demonstrate() -> Array:
	return teacher.call()


func _physics_process(delta: float) -> void:
	_lap_seconds += delta
	_stalled_seconds += delta


func _reward_progress() -> void:
	var reached := track.follow(progress, car.position)
	if reached > progress:
		add_reward(reached - progress)
		progress = reached
		_stalled_seconds = 0
	if progress >= (laps + 1) * track.middle.size():
		_complete_lap()
	if _stalled_seconds > PATIENCE_SECONDS:
		end_episode()


func _complete_lap() -> void:
	laps += 1
	lap_completed.emit(_lap_seconds)
	_lap_seconds = 0
	if laps == LAPS_IN_AN_EPISODE:
		truncate_episode()


func _on_wall_hit() -> void:
	# Godot can report a contact once more after the car has been moved to the start.
	if _lap_seconds > 0.1 or laps > 0:
		add_reward(-20)
		end_episode()
		crashed.emit(car.position)
