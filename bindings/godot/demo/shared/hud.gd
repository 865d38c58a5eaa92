class_name Hud
extends Node2D
## The bar under a scene: a title, some figures, a curve and the keys. Tab opens the other scene.

const BAR := Rect2(0, 624, 1280, 96)
const CHART := Rect2(960, 640, 296, 52)
const MOST_POINTS := 240
const INK := Color("e8edf5")
const FAINT := Color("8d99ad")
const ACCENT := Color("ffc857")

@export var title := ""
@export var keys := ""
@export var curve_name := ""
@export_file("*.tscn") var other_scene := ""

var status := ""
var figures: Dictionary[String, String] = {}
var _curve: Array[float] = []
var _stride := 1
var _offered := 0


func _process(_delta: float) -> void:
	queue_redraw()


func _unhandled_key_input(event: InputEvent) -> void:
	if event.is_pressed() and (event as InputEventKey).keycode == KEY_TAB:
		get_tree().change_scene_to_file(other_scene)


## Adds a point to the curve, which thins itself out to keep the whole run in view.
func plot(value: float) -> void:
	_offered += 1
	if _offered % _stride == 0:
		_curve.append(value)
	if _curve.size() == MOST_POINTS:
		for i in range(MOST_POINTS - 1, 0, -2):
			_curve.remove_at(i)
		_stride *= 2


func _draw() -> void:
	draw_rect(BAR, Color("0e121c"))
	_write(Vector2(24, 657), title, 24, INK)
	_write(Vector2(24, 680), status, 14, ACCENT)
	_write(Vector2(24, 707), keys, 13, FAINT)
	var place := Vector2(400, 657)
	for label in figures:
		_write(place, figures[label], 24, INK)
		_write(place + Vector2(0, 23), label, 14, FAINT)
		place.x += 136
	if _curve.size() > 1:
		_draw_curve()


func _draw_curve() -> void:
	var lowest: float = _curve.min()
	var span: float = maxf(_curve.max() - lowest, 1.0)
	var points := PackedVector2Array()
	for i in _curve.size():
		var share := Vector2(i / (_curve.size() - 1.0), 1 - (_curve[i] - lowest) / span)
		points.append(CHART.position + share * CHART.size)
	draw_rect(CHART.grow(4), Color("171d2b"))
	draw_polyline(points, ACCENT, 1.5, true)
	_write(Vector2(CHART.position.x, 711), curve_name, 13, FAINT)


func _write(place: Vector2, text: String, size: int, color: Color) -> void:
	draw_string(ThemeDB.fallback_font, place, text, HORIZONTAL_ALIGNMENT_LEFT, -1, size, color)
