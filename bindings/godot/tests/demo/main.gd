extends Node
## The main scene of a copy of the demo. The arguments after -- are a check's name and its numbers.


func _ready() -> void:
	var arguments := Array(OS.get_cmdline_user_args())
	var check: Node = (load("res://checks/%s.gd" % arguments.pop_front()) as GDScript).new()
	add_child(check)
	# The checks change scenes, and must outlive that.
	get_tree().current_scene = null
	await get_tree().process_frame
	var numbers := arguments.map(func(text: String) -> int: return text.to_int())
	get_tree().quit(0 if await check.callv("run", numbers) else 1)
