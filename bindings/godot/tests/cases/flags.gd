extends "res://stage.gd"
## What existing scripts read from the body after a move.


func test_floor_jump_and_landing() -> void:
	var floor_body := ground()
	var body := player()
	await body.walk(Vector3.RIGHT * 3, 10)
	check(body.is_on_floor_only(), "not on the floor only")
	check_near(body.velocity, Vector3.RIGHT * 3, "velocity")
	check(body.slide_colliders() == [floor_body], "the floor is no slide collision")
	body.velocity.y = 5
	await body.walk(Vector3.ZERO, 5)
	check(not body.is_on_floor() and body.get_slide_collision_count() == 0, "it touches in the air")
	check_near(body.velocity.y, 5 - 4 * 20 / 60.0, "the rise")
	var impact := 0.0
	for tick in 40:
		await body.walk(Vector3.ZERO, 1)
		impact += body.mover.get_impact_speed()
	check(body.is_on_floor() and body.velocity == Vector3.ZERO, "it has not landed")
	check_near(impact, 5, "the impact", 0.4)


func test_slope_with_gravity_on_every_tick() -> void:
	var tilt := Basis(Vector3.BACK, deg_to_rad(45))
	solid(box_shape(Vector3(20, 1, 20)), Transform3D(tilt, tilt.y * -0.5))
	var body := player(Vector3.UP * 0.3)
	await body.walk(Vector3.ZERO, 20)
	var start := body.position
	for tick in 30:
		body.velocity.y -= 0.3
		await body.walk(Vector3.ZERO, 1)
	check(body.is_on_floor(), "not on the floor")
	check_near(body.get_floor_normal(), tilt.y, "the normal")
	check_near(body.position, start, "the position")
	body.floor_max_angle = deg_to_rad(30)
	await body.walk(Vector3.ZERO, 20)
	check(body.is_on_wall_only() and body.position.y < start.y - 0.2, "it does not slide")


func test_wall_and_floor_are_both_slide_collisions() -> void:
	var bodies := [ground(), wall(1)]
	var body := player()
	await body.walk(Vector3(3, 0, 2), 30)
	check(body.is_on_floor() and body.is_on_wall(), "a flag is missing")
	check_near(body.get_wall_normal(), Vector3.LEFT, "the wall's normal")
	check_near(body.get_floor_normal(), Vector3.UP, "the floor's normal")
	check_near(body.velocity, Vector3(0, 0, 2), "velocity")
	check_near(body.mover.get_real_velocity(), Vector3(0, 0, 2), "the real velocity", 0.02)
	var seen := body.slide_colliders()
	check(bodies.all(func(it: Node) -> bool: return it in seen), "it saw only %s" % [seen])
	await body.walk(Vector3.LEFT, 5)
	check(body.is_on_floor_only(), "the wall has stayed")


func test_ceiling() -> void:
	ground()
	var roof := box(Vector3(4, 1, 4), Vector3(0, 2.5, 0))
	var body := player()
	await body.walk(Vector3.ZERO, 2)
	body.velocity.y = 8
	await body.walk(Vector3.ZERO, 2)
	check(body.is_on_ceiling_only() and body.slide_colliders() == [roof], "no ceiling")
	check_near(body.velocity.y, 0, "the rise")


func test_stomp() -> void:
	ground()
	var enemy := player()
	var body := player(Vector3(0.05, 2.2, 0))
	for tick in 30:
		await body.walk(Vector3.ZERO, 1)
		if enemy in body.slide_colliders():
			check(body.get_slide_collision(0).get_normal().y > 0.9, "not from above")
			check(not body.is_on_floor(), "a head is a floor")
			return
	check(false, "it never met the enemy")


func test_platform_velocity() -> void:
	var belt: StaticBody3D = ground()
	belt.constant_linear_velocity = Vector3(2, 0, 0)
	var body := player()
	await body.walk(Vector3.ZERO, 5)
	check_near(body.get_platform_velocity(), Vector3(2, 0, 0), "the platform's velocity")


func test_stand_ins_are_hidden_and_settings_kept() -> void:
	var floor_body := ground()
	var body := player()
	body.collision_mask = 0xFFFFFFFF
	await body.walk(Vector3.ZERO, 3)
	var query := PhysicsShapeQueryParameters3D.new()
	query.shape = box_shape(Vector3.ONE * 3)
	for hit in get_world_3d().direct_space_state.intersect_shape(query):
		check(hit.rid in [body.get_rid(), floor_body.get_rid()], "a query found a stand-in")
	check(body.collision_mask == 0xFFFFFFFF, "the mask has changed")
	check(body.platform_floor_layers == 0xFFFFFFFF, "the platform layers have changed")
	check_near(body.floor_max_angle, PI / 4, "the slope limit", 1e-6)


func test_flags_agree_with_the_node_among_rubble() -> void:
	await _agree_among_rubble(Vector3.ZERO)


func test_flags_agree_with_the_node_four_kilometres_out() -> void:
	await _agree_among_rubble(Vector3(4000, 100, -3000))


func _agree_among_rubble(center: Vector3) -> void:
	var random := RandomNumberGenerator.new()
	random.seed = 1
	var any := func() -> Vector3:
		return Vector3(random.randf(), random.randf(), random.randf()) * 2 - Vector3.ONE
	ground(center)
	for index in 70:
		var at: Vector3 = center + any.call() * Vector3(8, 1.5, 8) + Vector3.UP
		solid(box_shape(Vector3(2, 0.4, 1.5)), Transform3D(Basis.from_euler(any.call()), at))
	var body := player(center + Vector3.UP * 5)
	var wish := Vector3.ZERO
	var kinds := {}
	for tick in 4000:
		if tick % 30 == 0:
			wish = (any.call() * 6 + (center - body.position) * 0.5) * Vector3(1, 0, 1)
			body.velocity.y += 6 if body.is_on_floor() and tick % 90 == 0 else 0
		await body.walk(wish, 1)
		var mover := body.mover
		var ours := [mover.is_on_floor(), mover.is_on_wall(), mover.is_on_ceiling()]
		var flags := [body.is_on_floor(), body.is_on_wall(), body.is_on_ceiling()]
		kinds[ours] = true
		check(flags == ours, "tick %d: %s, not %s: %s" % [tick, flags, ours, mover.get_contacts()])
		check_near(body.get_floor_normal(), mover.get_floor_normal(), "the normal", 0.01)
		var contacts := mover.get_contacts()
		if contacts.size() == 2 and mover.is_on_floor() and mover.is_on_wall():
			for contact in contacts:
				check(contact.collider in body.slide_colliders(), "tick %d: %s" % [tick, contacts])
			check_near(body.get_wall_normal(), contacts[0].normal, "the wall's normal", 0.06)
	check(kinds.size() >= 6, "the walk met only %s" % [kinds.keys()])
