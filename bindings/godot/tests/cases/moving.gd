extends "res://stage.gd"
## Platforms, rigid bodies and other characters.


func test_lift_and_ferry() -> void:
	var deck := ground(Vector3.ZERO, AnimatableBody3D.new())
	var body := player()
	await body.walk(Vector3.ZERO, 3)
	for velocity: Vector3 in [Vector3(0, 2, 0), Vector3(3, 0, 1), Vector3(0, -8, 0)]:
		each_tick = func(delta: float) -> void: deck.position += velocity * delta
		for tick in 60:
			await body.walk(Vector3.ZERO, 1)
			check(body.is_on_floor(), "in the air at %s" % velocity)
		check_near(body.position, deck.position + Vector3.UP * 0.5, "on the deck")


func test_turntable_with_an_arm() -> void:
	var table := box(Vector3(8, 1, 4), Vector3.DOWN * 0.5, AnimatableBody3D.new())
	table.get_child(0).position.x = 2
	var body := player(Vector3(3, 0, 0))
	await body.walk(Vector3.ZERO, 3)
	each_tick = func(delta: float) -> void: table.rotate_y(3 * delta)
	await body.walk(Vector3.ZERO, 300)
	check_near(table.to_local(body.position), Vector3(3, 0.5, 0), "its place on the table", 0.01)
	check_near(body.basis.x, table.basis.x, "its facing", 0.01)


func test_two_moves_in_a_tick_are_carried_once() -> void:
	var deck := ground(Vector3.ZERO, AnimatableBody3D.new())
	var body := player()
	await body.walk(Vector3.ZERO, 3)
	each_tick = func(delta: float) -> void: deck.position.x += delta
	for tick in 30:
		await body.walk(Vector3.ZERO, 1)
		body.step()
	check_near(body.position.x, deck.position.x, "on the deck")


func test_a_plain_character_body_is_a_lift() -> void:
	var lift: CharacterBody3D = ground(Vector3.ZERO, CharacterBody3D.new())
	var body := player()
	await body.walk(Vector3.ZERO, 3)
	each_tick = func(delta: float) -> void: lift.position += Vector3(1, 1, 0) * delta
	await body.walk(Vector3.ZERO, 60)
	check_near(body.position, Vector3(1, 1, 0), "on the lift")


func test_conveyors() -> void:
	for belt: StaticBody3D in [StaticBody3D.new(), AnimatableBody3D.new()]:
		ground(Vector3.ZERO, belt)
		var body := player()
		await body.walk(Vector3.ZERO, 3)
		belt.constant_linear_velocity = Vector3(2, 0, 0)
		await body.walk(Vector3.ZERO, 60)
		check_near(body.position, Vector3(2, 0, 0), "on %s" % belt, 0.04)
		belt.constant_linear_velocity = Vector3.ZERO
		belt.constant_angular_velocity = Vector3(0, PI / 2, 0)
		await body.walk(Vector3.ZERO, 60)
		check_near(body.position, Vector3(0, 0, -2), "round on %s" % belt, 0.1)
		belt.free()
		body.free()


func test_a_moving_wall_pushes_and_crushes() -> void:
	ground()
	wall(2)
	var piston := wall(-2, AnimatableBody3D.new())
	var body := player()
	each_tick = func(delta: float) -> void: piston.position.x += 2 * delta
	await body.walk(Vector3.ZERO, 45)
	check_near(body.position.x, piston.position.x + 0.9, "before the piston")
	check(not body.mover.is_stuck(), "stuck with room to spare")
	await body.walk(Vector3.ZERO, 28)
	check(body.mover.is_stuck(), "not crushed")


func test_pushes_light_crates_and_not_heavy_ones() -> void:
	ground()
	for mass: float in [10.0, 2000.0]:
		var crate: RigidBody3D = box(Vector3.ONE, Vector3(1.5, 0.5, 0), RigidBody3D.new())
		crate.mass = mass
		crate.lock_rotation = true
		var body := player()
		await body.walk(Vector3.RIGHT * 2, 120)
		# It meets the crate after 0.3 s. Friction takes 9.8 / 60 m/s of each push to 2 m/s.
		var way := 1.7 * (2 - 9.8 / 60) if mass < 100 else 0.0
		check_near(body.position.x, 0.6 + way, "behind %d kg" % mass, 0.1)
		check_near(crate.position.x - body.position.x, 0.9, "the crate's lead", 0.1)
		crate.free()
		body.free()


func test_stands_still_on_a_crate() -> void:
	ground()
	box(Vector3(2, 1, 2), Vector3(0, 0.5, 0), RigidBody3D.new()).mass = 50
	var body := player(Vector3(0.2, 1.1, 0))
	await body.walk(Vector3.ZERO, 180)
	check(body.is_on_floor(), "not on the floor")
	check_near(body.position, Vector3(0.2, 1, 0), "on the crate", 0.03)


func test_two_that_meet_never_overlap() -> void:
	ground()
	var left := player(Vector3(-2, 0, 0))
	var right := player(Vector3(2, 0, 0))
	for tick in 40:
		await left.walk(Vector3.RIGHT * 8, 1)
		right.step(Vector3.LEFT * 8)
		check(right.position.x - left.position.x > 0.8 - CLOSE, "they overlap")
	check(right in left.slide_colliders() and left.is_on_wall(), "they do not touch")


func test_a_crowd_makes_way() -> void:
	ground()
	var hero := player(Vector3(-3, 0, 0.1))
	hero.mover.immovable = true
	var all: Array[Player] = [hero]
	for index in 25:
		all.append(player(Vector3(index % 5, 0, floori(index / 5.0) - 2) * 0.85))
	for tick in 300:
		await ticks(1)
		for body in all:
			body.steer(Vector3.RIGHT * 2 if body == hero else Vector3.ZERO)
		AvoidanceMover.move_crowd(all.map(func(it: Player) -> Node: return it.mover))
	check_near(hero.position, Vector3(7, 0, 0.1), "the hero", 0.05)
	for body in all:
		check(body.is_on_floor(), "one is off the floor")
		for other in all:
			check(body == other or body.position.distance_to(other.position) > 0.78, "two overlap")


func test_only_a_heavy_ball_that_godot_does_not_stop_shoves() -> void:
	ground()
	for case: Vector2i in [Vector2i(1, 0), Vector2i(500, 0), Vector2i(500, 2)]:
		var mass := case.x
		var ball: RigidBody3D = solid(
			SphereShape3D.new(), Transform3D(Basis(), Vector3(-2, 0.5, 0)), RigidBody3D.new()
		)
		ball.mass = mass
		ball.linear_velocity = Vector3.RIGHT * 5
		ball.collision_mask = 1 | case.y
		var body := player()
		body.collision_layer = 2
		await body.walk(Vector3.ZERO, 60)
		check(body.is_on_floor(), "%d kg threw it" % mass)
		check(
			(body.position.x > 0.2) == (case == Vector2i(500, 0)), "%s: %s" % [case, body.position]
		)
		check(body.position.x - ball.position.x > 0.85, "the ball is in it")
		ball.free()
		body.free()


func test_a_thin_wall_at_a_hundred_metres_a_second_does_not_pass() -> void:
	ground()
	var blade := box(Vector3(0.02, 3, 3), Vector3(-9, 1.5, 0), AnimatableBody3D.new())
	var body := player()
	each_tick = func(delta: float) -> void: blade.position.x += 100 * delta
	await body.walk(Vector3.ZERO, 10)
	check(body.position.x > blade.position.x, "the wall has passed it")


func test_one_at_rest_notices_its_floor_go() -> void:
	var edits: Array[Callable] = [
		func(it: Node3D) -> void: it.position.y -= 5,
		func(it: Node3D) -> void: it.get_child(0).shape.size = Vector3.ONE * 0.1,
		func(it: Node3D) -> void: it.collision_layer = 2,
	]
	for edit in edits:
		var floor_body := ground()
		var body := player()
		await body.walk(Vector3.ZERO, 60)
		edit.call(floor_body)
		await body.walk(Vector3.ZERO, 3)
		check(not body.is_on_floor(), "it stands on nothing")
		floor_body.free()
		body.free()
