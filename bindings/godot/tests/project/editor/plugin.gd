@tool
extends EditorPlugin
## With -- --test-editor, reads the help pages, the inspector and the scene dock as a user would.

const PAGES := {
	RLBrain = ["Learns or plays one behaviour", "Discount per step", "Starts saving to"],
	RLCharacter = ["Return an array of what the character knows", "before the next begins"],
	RLPolicy = ["A trained behaviour"],
	RLRaySensor2D = ["+X axis", "How far the rays reach"],
	RLRaySensor3D = ["-Z axis"],
}

var _failures: Array[String] = []


func _ready() -> void:
	if not "--test-editor" in OS.get_cmdline_user_args():
		return
	await _settle()
	for page: String in PAGES:
		await _check_page(page)
	await _check_inspector()
	print("editor: ", ", ".join(_failures) if _failures else "passed")
	get_tree().quit(_failures.size())


func _settle() -> void:
	for frame in 10:
		await get_tree().process_frame
	while EditorInterface.get_resource_filesystem().is_scanning():
		await get_tree().process_frame


func _check(is_true: bool, what: String) -> void:
	if not is_true:
		_failures.append(what)


func _check_page(page: String) -> void:
	var scripts := EditorInterface.get_script_editor()
	scripts.goto_help("class_name:" + page)
	await _settle()
	var text := ""
	for label: RichTextLabel in scripts.find_children("*", "RichTextLabel", true, false):
		text += label.get_parsed_text()
	for words: String in PAGES[page]:
		_check(words in text, "%s lacks: %s" % [page, words])
	_check(not "There is currently no description" in text, page + " has a gap")


func _inspected(node: Node) -> Dictionary[StringName, EditorProperty]:
	EditorInterface.inspect_object(node)
	await _settle()
	var rows: Dictionary[StringName, EditorProperty] = {}
	for row: EditorProperty in EditorInterface.get_inspector().find_children("*", "EditorProperty", true, false):
		rows[row.get_edited_property()] = row
	return rows


func _check_inspector() -> void:
	EditorInterface.open_scene_from_path("res://editor/edited.tscn")
	await _settle()
	var brain: RLBrain = EditorInterface.get_edited_scene_root()
	var rows := await _inspected(brain)
	_check(rows.has("clip_range") and not rows.has("replay_size"), "PPO's settings are not shown")
	_check("it needs Discrete Actions" in _dock_warnings(), "no warning without actions")
	rows.clip_range.emit_changed("clip_range", 0.3)
	rows.gamma.emit_changed("gamma", 7.0)
	rows.algorithm.emit_changed("algorithm", "dqn")
	rows = await _inspected(brain)
	_check(rows.has("replay_size") and not rows.has("clip_range"), "DQN's settings are not shown")
	_check(brain.settings == {"gamma": 7.0}, "it stores %s" % brain.settings)
	await get_tree().create_timer(1).timeout  # the dock is redrawn on a timer
	_check("gamma" in _dock_warnings(), "no warning of a bad value")
	rows.gamma.emit_changed("gamma", 0.99)
	_check(brain.settings.is_empty(), "it stores a default")


func _dock_warnings() -> String:
	var text := ""
	for dock in get_tree().root.find_children("*", "SceneTreeEditor", true, false):
		for tree: Tree in dock.find_children("*", "Tree", false, false):
			var item := tree.get_root()
			for button in item.get_button_count(0) if item else 0:
				text += item.get_button_tooltip_text(0, button).replace("\n", " ")
	return text
