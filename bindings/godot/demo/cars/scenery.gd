extends Node2D
## Draws the track and the land around it.

const LAND := Rect2(0, 0, 1280, 624)
const GREENS: Array[Color] = [Color("1f5c40"), Color("27704a"), Color("358553")]

@export var track: Track


func _draw() -> void:
	draw_rect(LAND, Color("4c9a5f"))
	for x in range(0, 1280, 128):
		draw_rect(Rect2(x, 0, 64, LAND.size.y), Color("51a165"))
	_draw_road()
	_draw_start_line()
	_draw_trees()


func _draw_band(left: float, right: float, colors: Array[Color]) -> void:
	var near := track.edge(left)
	var far := track.edge(right)
	for i in near.size():
		var corners := PackedVector2Array([near[i - 1], near[i], far[i], far[i - 1]])
		draw_primitive(corners, [colors[i % colors.size()]], [])


func _draw_road() -> void:
	var half := Track.HALF_WIDTH
	var red := Color("d9483b")
	var white := Color("f3efe6")
	_draw_band(-half - 14, half + 14, [Color("cdbb8a")])
	_draw_band(-half - 6, half + 6, [red, red, white, white])
	_draw_band(-half, half, [Color("2f3542")])
	for i in range(0, track.middle.size() - 2, 4):
		draw_line(track.point(i), track.point(i + 2), Color("596173"), 1.5, true)


func _draw_start_line() -> void:
	draw_set_transform(track.point(0), track.heading(0).angle())
	for row in 10:
		for column in 3:
			if (row + column) % 2 == 0:
				draw_rect(Rect2(column * 8 + 16, row * 8 - Track.HALF_WIDTH, 8, 8), Color("f3efe6"))
	draw_set_transform(Vector2.ZERO)


func _draw_trees() -> void:
	var dice := RandomNumberGenerator.new()
	dice.seed = 3
	for attempt in 260:
		var place := Vector2(dice.randf(), dice.randf()) * LAND.size
		var radius := dice.randf_range(10, 21)
		if _distance_to_road(place) < Track.HALF_WIDTH + 20 + radius:
			continue
		var green := GREENS[attempt % GREENS.size()]
		draw_circle(place + Vector2(5, 6), radius, Color("3c7f4f"), true, -1, true)
		draw_circle(place, radius, green, true, -1, true)
		draw_circle(place - Vector2.ONE * radius / 4, radius * 0.55, green.lightened(0.1), true, -1, true)


func _distance_to_road(place: Vector2) -> float:
	var nearest := INF
	for point in track.middle:
		nearest = minf(nearest, place.distance_to(point))
	return nearest
