class_name Trainer
extends Node
## Trains for the seconds in [code]-- --train=SECONDS[/code], saves the policy and quits.

const REPORT_MSEC := 10_000

@export var brain: RLBrain
@export var policy_path := ""

var _next_report_msec := REPORT_MSEC


static func seconds_asked() -> float:
	for argument in OS.get_cmdline_user_args():
		if argument.begins_with("--train="):
			return argument.get_slice("=", 1).to_float()
	return 0.0


func _ready() -> void:
	set_process(seconds_asked() > 0)
	if is_processing():
		brain.learning = true
		brain.policy = null
		brain.budget_usec = 0


func _process(_delta: float) -> void:
	if Time.get_ticks_msec() >= _next_report_msec:
		_next_report_msec += REPORT_MSEC
		var metrics := brain.get_metrics()
		var score := "rating" if brain.players > 1 else "episode_return"
		print("%d steps, %s %.1f" % [metrics.steps, score, metrics[score]])
	if Time.get_ticks_msec() >= seconds_asked() * 1000:
		var error := brain.make_policy().save(policy_path)
		if error == OK:
			print("Saved ", ProjectSettings.globalize_path(policy_path))
		get_tree().quit(error)
