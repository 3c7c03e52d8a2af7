extends SceneTree
## Plays each `test_` method in `cases`, with the engine stepping.
## An argument after `--` keeps only those whose names hold it, or after a `!` leaves them out.


## Any error or warning that a test does not take fails it.
class Log:
	extends Logger
	var messages: Array[String] = []

	func _log_error(
		_function: String,
		_file: String,
		_line: int,
		code: String,
		rationale: String,
		_editor_notify: bool,
		_type: int,
		_backtraces: Array[ScriptBacktrace]
	) -> void:
		# Jolt says this of itself on a busy machine.
		if "job system exceeded" not in code + rationale:
			messages.append(code + rationale)


func _initialize() -> void:
	var errors := Log.new()
	var filter := "".join(OS.get_cmdline_user_args())
	var passed := 0
	var failed := 0
	OS.add_logger(errors)
	for file in ResourceLoader.list_directory("res://cases"):
		var script: GDScript = load("res://cases/" + file)
		failed += int(not script.can_instantiate())
		for method in script.get_script_method_list():
			var title := "%s::%s" % [file.get_basename(), method.name]
			if not method.name.begins_with("test_") or not _is_wanted(title, filter):
				continue
			await _play(script, method.name, errors.messages)
			if errors.messages.is_empty():
				passed += 1
			else:
				print("FAILED ", title)
				failed += 1
			errors.messages.clear()
	OS.remove_logger(errors)
	print("%d passed, %d failed" % [passed, failed])
	quit(0 if passed > 0 and failed == 0 else 1)


func _is_wanted(title: String, filter: String) -> bool:
	return filter.is_empty() or (filter.trim_prefix("!") in title) != filter.begins_with("!")


func _play(script: GDScript, method: String, messages: Array[String]) -> void:
	var stage: Node3D = script.new()
	stage.messages = messages
	await physics_frame
	root.add_child(stage)
	await stage.call(method)
	stage.free()
