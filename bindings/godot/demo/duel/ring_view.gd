extends Node2D
## Draws a ring, its fighters and their bolts.

const COLORS: Array[Color] = [Color("4cc9f0"), Color("ff5d8f")]
const HULL: Array[Vector2] = [Vector2(21, 0), Vector2(-14, 15), Vector2(-7, 0), Vector2(-14, -15)]
const TRAIL_POINTS := 30
const BLAST_SECONDS := 0.45

var ring: Ring
var _trails: Array[PackedVector2Array] = [[], []]
## Each is a place, and its age.
var _blasts: Array[Vector3] = []


func watch(watched: Ring) -> void:
	ring = watched
	ring.hit.connect(_on_hit)
	ring.fighters[0].episode_ended.connect(func(_reward: float) -> void: _trails = [[], []])


func _physics_process(delta: float) -> void:
	for seat in 2:
		_trails[seat].append(ring.fighters[seat].position)
		_trails[seat] = _trails[seat].slice(-TRAIL_POINTS)
	for i in _blasts.size():
		_blasts[i].z += delta
	while _blasts and _blasts[0].z > BLAST_SECONDS:
		_blasts.pop_front()
	queue_redraw()


func _draw() -> void:
	for glow in 6:
		draw_circle(Vector2.ZERO, Ring.RADIUS + 18 - glow * 3, Color(0.4, 0.45, 1, 0.05))
	draw_circle(Vector2.ZERO, Ring.RADIUS, Color("151b30"))
	for i in range(1, 4):
		draw_circle(Vector2.ZERO, Ring.RADIUS * i / 4, Color("222b4a"), false, 1, true)
	for i in 6:
		var spoke := Vector2.from_angle(i * PI / 6) * Ring.RADIUS
		draw_line(-spoke, spoke, Color("1c2440"), 1, true)
	draw_circle(Vector2.ZERO, Ring.RADIUS, Color("7f8cff"), false, 2, true)
	for bolt in ring.bolts:
		var color := COLORS[bolt.shooter.seat]
		draw_line(bolt.position - bolt.heading * 26, bolt.position, Color(color, 0.35), 5, true)
		draw_circle(bolt.position, 9, Color(color, 0.3), true, -1, true)
		draw_circle(bolt.position, 4.5, color.lightened(0.6), true, -1, true)
	for fighter in ring.fighters:
		_draw_fighter(fighter, COLORS[fighter.seat])
	for blast in _blasts:
		var age := blast.z / BLAST_SECONDS
		draw_circle(Vector2(blast.x, blast.y), 18 + 50 * age, Color(1, 0.9, 0.6, 1 - age), false, 4, true)


func _draw_fighter(fighter: Fighter, color: Color) -> void:
	var trail := _trails[fighter.seat]
	for i in range(1, trail.size()):
		draw_line(trail[i - 1], trail[i], Color(color, 0.4 * i / TRAIL_POINTS), 0.3 * i)
	for i in Fighter.FULL_HEALTH:
		var place := Vector2((fighter.seat * 2 - 1) * (Ring.RADIUS + 110), 50 - i * 50)
		draw_circle(place, 16, color if i < fighter.health else Color("222b4a"), true, -1, true)
	draw_set_transform(fighter.position, fighter.facing())
	var loaded := 1 - fighter.reload / Fighter.RELOAD_SECONDS
	draw_arc(Vector2.ZERO, 27, -PI * loaded, PI * loaded, 32, Color(color, 0.5), 1.5, true)
	draw_colored_polygon(HULL, color)
	draw_set_transform(Vector2.ZERO)


func _on_hit(target: Fighter) -> void:
	_blasts.append(Vector3(target.position.x, target.position.y, 0))
