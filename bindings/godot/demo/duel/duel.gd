class_name Duel
extends Node2D
## A duel against a policy that taught itself. Until you press a key, it plays both sides.

const TRAINING_RINGS := 32
const LEVELS: Dictionary[Key, float] = {KEY_1: 3.0, KEY_2: 1.0, KEY_3: 0.3}

var rings: Array[Ring] = []
var wins: Array[int] = [0, 0]
var _is_player_in := false

@onready var brain: RLBrain = $Brain
@onready var _hud: Hud = $Hud


func _ready() -> void:
	for i in TRAINING_RINGS if brain.learning else 1:
		rings.append(Ring.new())
		add_child(rings[i])
	rings[0].won.connect(func(winner: Fighter) -> void: wins[winner.seat] += 1)
	$View.watch(rings[0])
	if DisplayServer.get_name() == "headless":
		for node: Node2D in [$View, _hud]:
			node.hide()
			node.process_mode = Node.PROCESS_MODE_DISABLED


## Takes the blue fighter from the brain, which makes no decisions for a disabled character.
func take_seat() -> Fighter:
	rings[0].fighters[0].process_mode = Node.PROCESS_MODE_DISABLED
	wins = [0, 0]
	return rings[0].fighters[0]


func _physics_process(_delta: float) -> void:
	var stick := Input.get_vector("ui_left", "ui_right", "ui_up", "ui_down")
	if stick and not _is_player_in:
		_is_player_in = true
		take_seat()
	if _is_player_in:
		_steer(rings[0].fighters[0], stick)
	_hud.status = "You are blue" if _is_player_in else "Playing itself. Press an arrow to join in."
	_hud.figures = {
		"blue wins": str(wins[0]), "red wins": str(wins[1]), "temperature": str(brain.temperature)
	}


func _unhandled_key_input(event: InputEvent) -> void:
	brain.temperature = LEVELS.get((event as InputEventKey).keycode, brain.temperature)


func _steer(fighter: Fighter, stick: Vector2) -> void:
	fighter.thrust = stick
	if Input.is_key_pressed(KEY_SPACE):
		fighter.fire(fighter.facing())
	if Input.is_mouse_button_pressed(MOUSE_BUTTON_LEFT):
		fighter.fire(fighter.position.angle_to_point($View.get_local_mouse_position()))
