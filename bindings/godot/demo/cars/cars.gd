class_name Cars
extends Node2D
## Cars that share one brain and learn the track as you watch. Drive the white one to show them how.

const CAR := preload("res://cars/car.tscn")
const FAST_FORWARD := 8
## After the last key, the white car stays yours for this long.
const HANDOVER_MSEC := 1000

@export var car_count := 32

var drivers: Array[Driver] = []
var laps := 0
var best_lap := INF
var is_script_teaching := false
var _last_key_msec := -HANDOVER_MSEC

@onready var brain: RLBrain = $Brain
@onready var _hud: Hud = $Hud


func _ready() -> void:
	var is_watched := DisplayServer.get_name() != "headless"
	for i in car_count:
		var car: Car = CAR.instantiate()
		var driver: Driver = car.get_node("Driver")
		car.position = $Track.point(0)
		car.color = Color.from_hsv(i * 0.618, 0.62, 1) if i else Color.WHITE
		car.z_index = 0 if i else 1
		driver.track = $Track
		driver.lap_completed.connect(_on_lap_completed)
		drivers.append(driver)
		add_child(car)
		if is_watched:
			$Effects.watch(driver)
	drivers[0].teacher = _teach
	_hud.visible = is_watched
	set_process(is_watched)


func _exit_tree() -> void:
	_set_speed(1)


func _process(_delta: float) -> void:
	if Teachers.keyboard() != [1, 1]:
		_last_key_msec = Time.get_ticks_msec()
	_hud.status = _status()
	_hud.figures = {
		"decisions": "%dk" % (brain.get_metric("steps") / 1000),
		"shown": "%d" % brain.get_metric("demonstrated_steps"),
		"laps": "%d" % laps,
		"best lap": "%.2f s" % best_lap if laps else "none",
	}


func _physics_process(_delta: float) -> void:
	if brain.learning and Engine.get_physics_frames() % 60 == 0:
		_hud.plot(brain.get_metric("episode_return"))


func _unhandled_key_input(event: InputEvent) -> void:
	if not event.is_pressed() or event.is_echo():
		return
	match (event as InputEventKey).keycode:
		KEY_T:
			is_script_teaching = not is_script_teaching
		KEY_F:
			_set_speed(FAST_FORWARD if Engine.time_scale == 1 else 1)
		KEY_P:
			brain.policy = load("res://cars/trained.safetensors") if brain.learning else null
			brain.learning = not brain.learning
		KEY_R:
			get_tree().reload_current_scene()


func _is_player_driving() -> bool:
	return Time.get_ticks_msec() - _last_key_msec < HANDOVER_MSEC


func _teach() -> Array:
	if _is_player_driving():
		return Teachers.keyboard()
	return Teachers.scripted(drivers[0]) if is_script_teaching else []


func _status() -> String:
	if not brain.learning:
		return "Playing a trained policy"
	if _is_player_driving():
		return "Learning from you"
	return "Learning from a script" if is_script_teaching else "Learning by trial and error, in this process"


func _on_lap_completed(seconds: float) -> void:
	laps += 1
	best_lap = minf(best_lap, seconds)


## More ticks of the same length, so that the physics and the learning stay the same.
func _set_speed(factor: int) -> void:
	Engine.time_scale = factor
	Engine.physics_ticks_per_second = 60 * factor
