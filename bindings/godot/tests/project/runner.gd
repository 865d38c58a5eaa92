extends Node
## Runs each test_ method of each suite in a node of its own. After --, name the suites to run.
## A test fails if anything reaches the log that it did not expect.

var _log := Suite.Log.new()


func _ready() -> void:
	OS.add_logger(_log)
	var names := OS.get_cmdline_user_args()
	if not names:
		names = ResourceLoader.list_directory("res://suites")
	var results: Array[bool] = []
	for file in names:
		var script: GDScript = load("res://suites/%s.gd" % file.get_basename())
		results.append(script.can_instantiate())
		for method in script.get_script_method_list():
			if (method.name as String).begins_with("test_"):
				results.append(await _run(script, method.name))
	print("tests: %d passed, %d failed" % [results.count(true) - names.size(), results.count(false)])
	OS.remove_logger(_log)
	get_tree().quit(1 if false in results else 0)


func _run(script: GDScript, method: String) -> bool:
	await get_tree().process_frame
	seed(1)
	var suite: Suite = script.new()
	suite.name = "Test"
	suite.logged = _log
	add_child(suite)
	await suite.call(method)
	# It may have ended inside a signal of one of its own nodes.
	suite.process_mode = Node.PROCESS_MODE_DISABLED
	await get_tree().process_frame
	var failures := suite.failures
	if suite.checks == 0:
		failures.append("it checked nothing")
	suite.free()
	failures.append_array(_log.messages)
	_log.messages.clear()
	for failure in failures:
		print("tests: %s FAILED: %s" % [method, failure])
	return failures.is_empty()
