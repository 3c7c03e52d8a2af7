extends SceneTree
## Plays the built demo: the right arrow takes the player upstairs, unless the switch is off.


func _initialize() -> void:
	var heights := [await _climb(true), await _climb(false)]
	print("The player climbed %.2f m with our move, and %.2f m with Godot's." % heights)
	quit(0 if absf(heights[0] - 1.44) < 0.01 and heights[1] < 0.18 else 1)


func _climb(uses_avoidance: bool) -> float:
	var demo: Node = load("res://main.tscn").instantiate()
	await physics_frame
	root.add_child(demo)
	demo.get_node("Panel/Switch").button_pressed = uses_avoidance
	Input.action_press("ui_right")
	for tick in 70:
		await physics_frame
	var height: float = demo.get_node("Player").position.y
	demo.free()
	return height
