extends SceneTree
## Runs the conformance suite. An argument after `--` keeps only the cases whose names hold it.


func _initialize() -> void:
	await physics_frame
	quit(0 if AvoidanceSuite.run("".join(OS.get_cmdline_user_args())) else 1)
