extends "res://stage.gd"
## Bad input, and things that are freed at awkward times.


func test_an_unfit_body_gets_godots_move_and_one_warning() -> void:
	ground()
	var spoilers := {
		"not a CapsuleShape3D": func(it: Player) -> void: it.collider.shape = BoxShape3D.new(),
		"does not stand": func(it: Player) -> void: it.collider.rotation.x = PI / 2,
		"more than one": func(it: Player) -> void: it.add_child(it.collider.duplicate()),
	}
	for warning: String in spoilers:
		var body := player()
		await body.walk(Vector3.ZERO, 2)
		spoilers[warning].call(body)
		await body.walk(Vector3.RIGHT, 60)
		check_logged(warning)
		check_near(body.position.x, 1, "the way", 0.05)
		check(body.mover.is_on_floor(), "the node does not tell Godot's flag")
		body.free()


func test_no_body() -> void:
	var mover := AvoidanceMover.new()
	check(not mover.move_and_slide(), "it has collided")
	check_logged("child of a CharacterBody3D")
	add_child(mover)
	check(mover.save_state().is_empty() and not mover.is_on_floor(), "it has a state")


func test_bad_values_move_nothing() -> void:
	ground()
	var body := player()
	await body.walk(Vector3.ZERO, 2)
	var start := body.position
	body.velocity = Vector3(NAN, 0, 0)
	body.mover.move_and_slide()
	check_logged("velocity")
	body.velocity = Vector3.RIGHT
	body.mover.move_and_slide(-0.5)
	check_logged("dt")
	for property: String in ["step_height", "mass", "push_force"]:
		var good: float = body.mover.get(property)
		body.mover.set(property, NAN)
		body.mover.move_and_slide()
		body.mover.move_and_slide()
		check_logged("NaN")
		body.mover.set(property, good)
	check(body.position == start, "it has moved")
	await body.walk(Vector3.RIGHT, 60)
	check_near(body.position, Vector3.RIGHT, "afterwards")


func test_damaged_states_are_refused() -> void:
	ground()
	var body := player()
	await body.walk(Vector3.ZERO, 2)
	var state := body.mover.save_state()
	await body.walk(Vector3.RIGHT, 60)
	for bytes: PackedByteArray in [PackedByteArray(), state.slice(0, -1), state + state]:
		check(not body.mover.restore_state(bytes), "it took %d bytes" % bytes.size())
		check_logged("save_state")
		await body.walk(Vector3.ZERO, 1)
	check_near(body.position, Vector3.RIGHT, "the position")


func test_a_crowd_with_gaps_and_repeats() -> void:
	ground()
	var body := player()
	var dead := player(Vector3.LEFT * 3)
	var movers := [body.mover, null, dead.mover, body.mover, self]
	dead.free()
	await ticks(1)
	body.velocity = Vector3.RIGHT
	AvoidanceMover.move_crowd([])
	AvoidanceMover.move_crowd(movers, 1.0)
	check_logged("entry 4")
	check_near(body.position, Vector3.RIGHT, "the position")


func test_things_are_freed_under_it() -> void:
	var floor_body := ground()
	var body := player()
	var bullet := wall(9)
	body.add_collision_exception_with(bullet)
	body.mover.crouching = true
	await body.walk(Vector3.ZERO, 3)
	floor_body.free()
	bullet.free()
	check(body.mover.get_contacts()[0].collider == null, "a freed collider is given out")
	await body.walk(Vector3.ZERO, 3)
	check(not body.is_on_floor(), "it stands on nothing")
	remove_child(body)
	add_child(body)
	await body.walk(Vector3.ZERO, 3)
	body.collider.free()
	await body.walk(Vector3.ZERO, 3)
	check_logged("no enabled collision shape")
	body.mover.free()
	body.move_and_slide()


func test_a_scene_that_is_loaded_on_another_thread() -> void:
	ground()
	var mover := AvoidanceMover.new()
	mover.motor = AvoidanceMotor.new()
	mover.motor.speed = 2
	var scene := PackedScene.new()
	scene.pack(mover)
	mover.free()
	ResourceSaver.save(scene, "res://mover.tscn")
	var thread := Thread.new()
	thread.start(func() -> Node: return load("res://mover.tscn").instantiate())
	var body := player()
	body.mover.free()
	body.mover = thread.wait_to_finish()
	body.add_child(body.mover)
	body.mover.stick = Vector3.RIGHT
	await body.walk(Vector3.RIGHT * 2, 30)
	check_near(body.velocity, Vector3.RIGHT * 2, "velocity")
