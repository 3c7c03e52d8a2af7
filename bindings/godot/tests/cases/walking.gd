extends "res://stage.gd"
## The body's own settings, and what the mover adds to them.


func test_stairs_up_and_down_with_a_smooth_node() -> void:
	ground()
	stairs(0.18)
	var body := player()
	await body.walk(Vector3.ZERO, 2)
	for direction: float in [1.0, -1.0]:
		var jolts := Vector2.ZERO
		for tick in 180:
			var before := Vector2(body.position.y, body.mover.global_position.y)
			await body.walk(Vector3.RIGHT * 1.5 * direction, 1)
			jolts = jolts.max(
				(Vector2(body.position.y, body.mover.global_position.y) - before).abs()
			)
			check(body.is_on_floor_only(), "not on the floor only at %s" % body.position)
		var end := Vector3(4.5, 1.44, 0) if direction > 0 else Vector3.ZERO
		check_near(body.position, end, "the end", 0.01)
		check(jolts.y < 0.8 * jolts.x, "the node is no smoother than the body: %s" % jolts)
	await body.walk(Vector3.ZERO, 60)
	check_near(body.mover.position, Vector3.ZERO, "the node's place at rest", 1e-5)


func test_step_height_is_a_limit() -> void:
	ground()
	stairs(0.25)
	var body := player()
	body.mover.step_height = 0.2
	await body.walk(Vector3.RIGHT * 3, 40)
	check(body.position.y < CLOSE and body.is_on_wall(), "it is not stopped by a wall")


func test_ledge_guard() -> void:
	box(Vector3(2, 2, 2), Vector3.DOWN)
	var body := player()
	body.mover.guard_ledges = true
	await body.walk(Vector3.RIGHT * 3, 60)
	check(body.is_on_floor() and body.position.x < 1.4, "it fell")
	body.mover.guard_ledges = false
	await body.walk(Vector3.RIGHT * 3, 30)
	check(body.position.y < -1, "it did not fall")


func test_crouch_under_a_roof() -> void:
	ground()
	box(Vector3(2, 1, 4), Vector3(2, 1.8, 0))
	var body := player()
	var standing := body.collider.shape
	body.mover.crouching = true
	await body.walk(Vector3.RIGHT * 2, 60)
	body.mover.crouching = false
	await body.walk(Vector3.ZERO, 5)
	check_near(body.position, Vector3(2, 0, 0), "under the roof")
	check(body.mover.is_crouched() and body.is_on_floor(), "it stood up")
	check_near(body.collider.shape.height, 1.2, "the shape's height")
	check_near(body.collider.position.y, 0.6, "the shape's place")
	check_near(standing.height, 1.8, "the shared shape's height")
	await body.walk(Vector3.RIGHT * 2, 60)
	check(not body.mover.is_crouched() and body.collider.shape == standing, "it stayed down")
	check_near(body.collider.position.y, 0.9, "the shape's place", 1e-5)


func test_a_script_resizes_and_teleports() -> void:
	ground()
	wall(1)
	var body := player()
	await body.walk(Vector3.RIGHT * 3, 20)
	body.collider.shape.radius = 0.2
	await body.walk(Vector3.RIGHT * 3, 20)
	check_near(body.position, Vector3(0.8, 0, 0), "thinner")
	body.scale = Vector3.ONE * 2
	await body.walk(Vector3.RIGHT * 3, 20)
	check_near(body.position, Vector3(0.6, 0, 0), "twice the size")
	body.position = Vector3(5, 3, 0)
	await body.walk(Vector3.ZERO, 1)
	check(not body.is_on_floor(), "on the floor in the air")
	await body.walk(Vector3.ZERO, 60)
	check_near(body.position, Vector3(5, 0, 0), "after a teleport")


func test_sphere_on_a_turned_parent() -> void:
	ground()
	wall(1)
	var holder := Node3D.new()
	holder.transform = Transform3D(Basis(Vector3.UP, 1), Vector3(7, 2, 1))
	add_child(holder)
	var body := player()
	body.reparent(holder)
	body.collider.shape = SphereShape3D.new()
	body.collider.rotation.x = 1
	await body.walk(Vector3.RIGHT * 3, 60)
	check_near(body.collider.global_position, Vector3(0.5, 0.5, 0), "its centre")


func test_round_a_planet() -> void:
	var planet := SphereShape3D.new()
	planet.radius = 5
	solid(planet, Transform3D())
	var body := player(Vector3.UP * 5)
	for tick in 240:
		body.up_direction = body.position.normalized()
		body.basis = Basis(Vector3.BACK, -atan2(body.position.x, body.position.y))
		body.velocity = Vector3.ZERO
		await body.walk(body.basis.x * 4, 1)
		check(body.is_on_floor(), "in the air on tick %d" % tick)
	check_near(body.position.length(), 5, "its height")
	check(body.position.y < -4.5, "it is not at the far side: %s" % body.position)


func test_axis_lock_and_floating_mode() -> void:
	ground()
	solid(box_shape(Vector3(1, 4, 9)), Transform3D(Basis(Vector3.UP, 0.6), Vector3(2, 2, 0)))
	var body := player()
	body.axis_lock_linear_z = true
	await body.walk(Vector3(3, 0, 1), 60)
	check_near(body.position, Vector3(2 - 0.9 / cos(0.6), 0, 0), "locked")
	body.axis_lock_linear_z = false
	body.motion_mode = CharacterBody3D.MOTION_MODE_FLOATING
	body.position = Vector3(-5, 1, 0)
	body.velocity = Vector3(0, -2, 1)
	body.mover.move_and_slide(1.0)
	check_near(body.position, Vector3(-5, 0, 1), "floating")
	check(body.is_on_wall_only(), "in this mode everything is a wall")


func test_motor() -> void:
	ground()
	var body := player()
	body.mover.motor = AvoidanceMotor.new()
	body.mover.motor.jump_height = 2
	body.mover.stick = Vector3.RIGHT
	var top := 0.0
	for tick in 100:
		await ticks(1)
		body.mover.jump = tick > 20
		body.mover.move_and_slide()
		top = maxf(top, body.position.y)
	check_near(top, 2, "the jump", 0.01)
	check_near(body.velocity, Vector3.RIGHT * 6, "velocity")


func test_rollback_replays_the_same_bits() -> void:
	ground()
	stairs(0.18)
	var body := player()
	await body.walk(Vector3.RIGHT, 20)
	var state := body.mover.save_state()
	var runs := []
	for run in 2:
		check(body.mover.restore_state(state) and body.is_on_floor(), "not restored to the floor")
		var path := []
		for tick in 70:
			body.mover.crouching = tick > 30
			body.velocity.y += 5 if tick == 60 else 0
			body.steer(Vector3(2, 0, 0.3))
			body.mover.move_and_slide(1 / 50.0)
			path.append([body.position, body.velocity, body.is_on_floor()])
		body.mover.crouching = false
		runs.append(path)
	check(runs[0] == runs[1] and not body.is_on_floor(), "the replay differs")
	check_near(body.position.x, 20 / 60.0 + 2.8, "the way", 0.02)


func test_a_save_in_the_first_layout_opens() -> void:
	var hex := (
		"0000997696fe997696fe997696fe000000803f0000000000000000000000000000000000000000000000"
		+ "000000000000000000000000000000000000000000000000000000803f000000006666e63f0001000000"
		+ "803f0000000000000000000000000000803f00000000000000000000803f000000000000000000000000"
		+ "0001997696fe997696fe997696fe00000000000000000000000000000000000000000000000000000000"
		+ "000000000000000000000000000000000000000000000000000000000000000000000000000000000000"
		+ "00000000000000000000cdcccc3e0000803f0000803f01000000803f0000000000000000000000000000"
		+ "803f00000000000000000000000000000000"
	)
	ground()
	var body := player(Vector3.UP * 5)
	check(body.mover.restore_state(hex.hex_decode()) and body.is_on_floor(), "not on the floor")
	await body.walk(Vector3.ZERO, 3)
	check_near(body.position, Vector3.RIGHT, "its place")


func test_areas_and_rays_see_it() -> void:
	ground()
	var area := Area3D.new()
	area.add_child(CollisionShape3D.new())
	area.get_child(0).shape = box_shape(Vector3.ONE)
	area.position = Vector3(2, 1, 0)
	add_child(area)
	var events := []
	area.body_entered.connect(events.append)
	area.body_exited.connect(events.append)
	var body := player()
	for tick in 80:
		body.velocity.y += 2 if tick == 40 else 0
		await body.walk(Vector3.RIGHT * 3, 1)
	check(events == [body, body], "the area saw %s" % [events])
	var ray := PhysicsRayQueryParameters3D.create(Vector3(4, 1, 5), Vector3(4, 1, -5))
	check(get_world_3d().direct_space_state.intersect_ray(ray).get("collider") == body, "no hit")


func test_debug_lines() -> void:
	ground()
	wall(0.5)
	var body := player()
	body.mover.debug_lines = true
	await body.walk(Vector3(3, 0, 3), 20)
	var lines: MeshInstance3D = body.mover.get_child(0, true)
	check(lines.mesh.get_surface_count() == 1, "nothing is drawn")
	check_near(lines.global_position, Vector3.ZERO, "the lines' origin")
	body.mover.debug_lines = false
	await body.walk(Vector3.ZERO, 2)
	check(body.mover.get_child_count(true) == 0, "the lines have stayed")


func test_a_script_crouches_about_the_centre_on_a_thin_floor() -> void:
	solid(quad(Vector3.ZERO, Vector3.UP), Transform3D())
	var body := player(Vector3.RIGHT)
	await body.walk(Vector3.ZERO, 2)
	for height: float in [0.8, 1.8, 1.7, 2.6]:
		body.collider.shape.height = height
		for tick in 5:
			await body.walk(Vector3.ZERO, 1)
			check(body.is_on_floor(), "in the air at a height of %s" % height)
			check_near(body.collider.global_position.y, height / 2, "the centre")
