extends Node2D
## Draws the cars' trails, their crashes, and what the white car sees.

const TRAIL_POINTS := 22
const PUFF_SECONDS := 0.5

var _trails: Dictionary[Driver, PackedVector2Array] = {}
## Each is a place, and its age.
var _puffs: Array[Vector3] = []


func watch(driver: Driver) -> void:
	_trails[driver] = PackedVector2Array()
	driver.crashed.connect(func(place: Vector2) -> void: _puffs.append(Vector3(place.x, place.y, 0)))
	driver.episode_ended.connect(func(_reward: float) -> void: _trails[driver].clear())


func _physics_process(delta: float) -> void:
	for driver in _trails:
		_trails[driver].append(driver.car.position)
		if _trails[driver].size() > TRAIL_POINTS:
			_trails[driver].remove_at(0)
	for i in _puffs.size():
		_puffs[i].z += delta
	while _puffs and _puffs[0].z > PUFF_SECONDS:
		_puffs.pop_front()
	queue_redraw()


func _draw() -> void:
	for driver in _trails:
		var colors := PackedColorArray()
		for i in _trails[driver].size():
			colors.append(Color(driver.car.color, 0.45 * i / TRAIL_POINTS))
		if colors.size() > 1:
			draw_polyline_colors(_trails[driver], colors, 5)
	for puff in _puffs:
		var age := puff.z / PUFF_SECONDS
		draw_circle(Vector2(puff.x, puff.y), 8 + 20 * age, Color(1, 0.7, 0.3, 0.7 - 0.7 * age))
	if _trails:
		_draw_rays((_trails.keys()[0] as Driver).rays)


func _draw_rays(sensor: RLRaySensor2D) -> void:
	var shares := sensor.sense()
	var rays := sensor.get_rays()
	for i in rays.size():
		var hit := sensor.to_global(rays[i] * shares[i])
		draw_line(sensor.global_position, hit, Color(0.6, 0.95, 1, 0.6), 1, true)
		draw_circle(hit, 3, Color(0.6, 0.95, 1), true, -1, true)
