class_name Track
extends StaticBody2D
## A closed road with a wall on each side.

const HALF_WIDTH := 40.0
const SPACING := 10.0
const CORNERS: Array[Vector2] = [
	Vector2(420, 548),
	Vector2(760, 548),
	Vector2(1080, 540),
	Vector2(1185, 420),
	Vector2(1180, 180),
	Vector2(1060, 80),
	Vector2(930, 150),
	Vector2(915, 310),
	Vector2(790, 395),
	Vector2(665, 310),
	Vector2(630, 150),
	Vector2(500, 72),
	Vector2(380, 130),
	Vector2(290, 215),
	Vector2(180, 245),
	Vector2(90, 345),
	Vector2(110, 475),
	Vector2(230, 545),
]

## The middle of the road, with a point every SPACING pixels.
var middle := PackedVector2Array()


func _init() -> void:
	var curve := Curve2D.new()
	var count := CORNERS.size()
	for i in count + 1:
		var corner := CORNERS[i % count]
		var back := CORNERS[i - 1] - corner
		var forth := CORNERS[(i + 1) % count] - corner
		var along := (forth.normalized() - back.normalized()).normalized() * 0.38
		curve.add_point(corner, -along * back.length(), along * forth.length())
	for i in int(curve.get_baked_length() / SPACING):
		middle.append(curve.sample_baked(i * SPACING, true))


func _ready() -> void:
	for side: float in [-1.0, 1.0]:
		var wall := CollisionPolygon2D.new()
		wall.build_mode = CollisionPolygon2D.BUILD_SEGMENTS
		wall.polygon = edge(side * HALF_WIDTH)
		add_child(wall)


func point(index: int) -> Vector2:
	return middle[posmod(index, middle.size())]


func heading(index: int) -> Vector2:
	return point(index - 1).direction_to(point(index + 1))


func edge(offset: float) -> PackedVector2Array:
	var points := PackedVector2Array()
	for i in middle.size():
		points.append(middle[i] + heading(i).orthogonal() * offset)
	return points


## The index of the point nearest to [param place], counted on over laps from one that was near.
func follow(index: int, place: Vector2) -> int:
	for step: int in [1, -1]:
		while place.distance_to(point(index + step)) < place.distance_to(point(index)):
			index += step
	return index
