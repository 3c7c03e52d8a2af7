extends "res://stage.gd"
## Platforms as games move them: once a drawn frame, by leaps, in pauses and with children.

const TOP := Vector3.UP * 0.5


func _exit_tree() -> void:
	Engine.physics_ticks_per_second = 60
	Engine.time_scale = 1
	get_tree().paused = false


func test_a_jump_takes_the_pace_of_a_tween_at_any_frame_rate() -> void:
	for rate: int in [25, 50, 100]:
		Engine.physics_ticks_per_second = rate
		for velocity: Vector3 in [Vector3(3, 0, 0), Vector3(0, 2, 0), Vector3(1, -2, 0)]:
			var deck := _deck()
			var body := player()
			await body.walk(Vector3.ZERO, 3)
			deck.create_tween().tween_property(deck, "position", velocity * 30, 30).as_relative()
			for jump in 5:
				await body.walk(Vector3.ZERO, rate + 1)
				check_near(body.get_platform_velocity(), velocity, "the deck at %d Hz" % rate, 0.02)
				check_near(body.velocity, Vector3.ZERO, "the velocity after a landing", 0.02)
				body.velocity.y = 6
				await body.walk(Vector3.ZERO, 2)
				var flight := velocity + Vector3.UP * (6 - Player.GRAVITY / rate)
				check_near(body.mover.get_real_velocity(), flight, "at %d Hz" % rate, 0.02)
			deck.free()
			body.free()


func test_a_jump_takes_the_pace_of_a_deck_that_moves_in_ticks() -> void:
	Engine.physics_ticks_per_second = 100
	var body := await _rider(_deck(), Vector3.RIGHT * 3)
	for jump in 5:
		body.velocity.y = 6
		await body.walk(Vector3.ZERO, 2)
		check_near(body.mover.get_real_velocity().x, 3, "the flight")
		await body.walk(Vector3.ZERO, 101)


func test_a_jump_from_a_turntable_is_along_the_tangent_and_replays() -> void:
	var deck := _deck()
	var body := player(Vector3.RIGHT * 3)
	each_tick = func(delta: float) -> void: deck.rotate_y(3 * delta)
	await body.walk(Vector3.ZERO, 30)
	await ticks(1)
	var state := body.mover.save_state()
	var facing := body.basis
	var runs := []
	for run in 2:
		body.velocity.y = 6
		body.step()
		var tangent := Vector3.UP.cross(body.position) * 3
		body.step()
		check_near(body.mover.get_real_velocity().slide(Vector3.UP), tangent, "the flight", 0.01)
		runs.append(body.position)
		body.basis = facing
		body.mover.restore_state(state)
	check(runs[0] == runs[1], "the replay differs")


func test_a_jump_as_a_loop_starts_again_is_no_launch() -> void:
	var deck := _deck()
	var body := await _rider(deck, Vector3.RIGHT * 2)
	deck.position.x -= 2
	each_tick = func(_delta: float) -> void: pass
	body.velocity.y = 6
	await body.walk(Vector3.ZERO, 2)
	check_near(body.mover.get_real_velocity().x, 2, "the flight")


func test_add_upward_velocity_leaves_out_a_descent() -> void:
	for rise: float in [-4.0, 4.0]:
		var deck := _deck()
		var body := await _rider(deck, Vector3.UP * rise)
		body.platform_on_leave = CharacterBody3D.PLATFORM_ON_LEAVE_ADD_UPWARD_VELOCITY
		body.velocity.y = 6
		await body.walk(Vector3.ZERO, 1)
		check_near(body.velocity.y, 6 + maxf(rise, 0), "the jump")
		deck.free()
		body.free()


func test_a_script_without_friction_goes_along_with_what_it_lands_on() -> void:
	var belt: StaticBody3D = ground()
	belt.constant_linear_velocity = Vector3.RIGHT * 3
	var body := player(Vector3.UP)
	for tick in 40:
		await body.walk(body.velocity.slide(Vector3.UP), 1)
	check_near(body.mover.get_real_velocity(), Vector3.RIGHT * 3, "on the belt")


func test_a_slow_turntable() -> void:
	var deck := _deck()
	var body := player(Vector3.RIGHT * 10)
	await body.walk(Vector3.ZERO, 3)
	each_tick = func(delta: float) -> void: deck.rotate_y(0.01 * delta)
	await body.walk(Vector3.ZERO, 300)
	check_near(deck.to_local(body.position), TOP + Vector3.RIGHT * 10, "its place")


func test_slow_motion_and_a_hit_stop() -> void:
	var deck := _deck()
	var body := await _rider(deck, Vector3.RIGHT * 6)
	for time_scale: float in [0.1, 1.0, 0.0, 1.0, 3.0]:
		Engine.time_scale = time_scale
		await body.walk(Vector3.ZERO, 5)
		if time_scale > 0:
			check_near(deck.to_local(body.position), TOP, "its place at %s" % time_scale)


func test_a_pause_carries_nobody() -> void:
	var deck := _deck()
	var body := await _rider(deck, Vector3.RIGHT * 6)
	get_tree().paused = true
	await ticks(5)
	await body.walk(Vector3.ZERO, 5)
	get_tree().paused = false
	await body.walk(Vector3.ZERO, 5)
	check_near(deck.to_local(body.position), TOP, "its place")


func test_moves_of_other_lengths_than_the_tick() -> void:
	var deck := _deck()
	var body := await _rider(deck, Vector3.RIGHT * 6)
	for tick in 10:
		await ticks(1)
		for half in 2:
			body.mover.move_and_slide(1 / 120.0)
	check_near(deck.to_local(body.position), TOP, "after half ticks")
	for tick in 10:
		await ticks(2)
		body.mover.move_and_slide(1 / 30.0)
	check_near(deck.to_local(body.position), TOP, "after double ticks")


func test_a_child_of_its_platform_is_carried_once() -> void:
	var deck := _deck()
	var body := await _rider(deck, Vector3(6, 1, 0))
	body.reparent(deck)
	body.position.x = 3
	await body.walk(Vector3.ZERO, 2)
	var start := body.position
	body.velocity.y = 5
	await body.walk(Vector3.ZERO, 60)
	check_near(body.position, start, "after a jump")
	each_tick = func(delta: float) -> void: deck.rotate_y(delta)
	await body.walk(Vector3.ZERO, 60)
	check_near(body.position, start, "after a turn")
	check_near(body.basis.x, Vector3.RIGHT, "its facing")


func test_a_restored_child_of_its_platform_is_carried_once() -> void:
	for jump: float in [0.0, 5.0]:
		var deck := _deck()
		var body := await _rider(deck, Vector3.RIGHT * 6)
		body.reparent(deck)
		body.velocity.y = jump
		await body.walk(Vector3.ZERO, 2)
		var state := body.mover.save_state()
		body.position.y += 10
		body.mover.restore_state(state)
		await body.walk(Vector3.ZERO, 60)
		check_near(body.position, TOP, "its place after a jump of %s" % jump)
		deck.free()


func test_a_parent_still_carries_it_over_static_ground() -> void:
	ground()
	var body := player()
	each_tick = func(delta: float) -> void: position.x += delta
	await body.walk(Vector3.ZERO, 60)
	check_near(body.position, Vector3.ZERO, "its place")


func test_a_deck_that_is_placed_with_it_takes_it_nowhere() -> void:
	var deck := _deck()
	deck.sync_to_physics = false
	deck.position.x = 5
	var body := player(Vector3(5, 0.1, 0))
	await body.walk(Vector3.ZERO, 30)
	check_near(body.position, Vector3.RIGHT * 5, "after a spawn")
	for moves_at_once: bool in [false, true]:
		deck.position.x += 3
		deck.force_update_transform()
		body.position.x += 3
		if moves_at_once:
			body.step()
		await body.walk(Vector3.ZERO, 30)
		check_near(deck.to_local(body.position), TOP, "after a shift")


func test_one_that_is_put_over_a_fast_train_rides_it() -> void:
	var deck := _deck()
	each_tick = func(delta: float) -> void: deck.position.x += 60 * delta
	await ticks(5)
	var body := player(deck.position + Vector3.UP)
	body.step()
	await body.walk(Vector3.ZERO, 30)
	check_near(deck.to_local(body.position), TOP, "its place")
	check_near(body.velocity, Vector3.ZERO, "velocity")


func test_a_restore_just_after_a_spawn_over_a_deck_changes_nothing() -> void:
	# A deck that is nudged, one that is placed, and a train that starts at full speed.
	for ways: Array in [[0.2, 0.0], [3.0, 0.0], [1.0, 1.0]]:
		for delay in 3:
			var plain := await _spawn(ways[0], ways[1], delay, false)
			var restored := await _spawn(ways[0], ways[1], delay, true)
			check(plain == restored, "%s, %d: %s, not %s" % [ways, delay, restored, plain])


func test_an_enemy_that_is_put_behind_it_does_not_shove() -> void:
	ground()
	var enemy := box(Vector3(1, 2, 1), Vector3(-5, 1, 0), CharacterBody3D.new())
	var body := player()
	await body.walk(Vector3.ZERO, 3)
	enemy.position.x = 1.2
	await body.walk(Vector3.ZERO, 3)
	check_near(body.position, Vector3.ZERO, "its place")


func test_riders_that_move_one_by_one_keep_their_places() -> void:
	for speed: float in [-25.0, 25.0]:
		each_tick = func(_delta: float) -> void: pass
		var deck := _deck()
		var all: Array[Player] = [player(), player(Vector3.RIGHT * 0.82)]
		for tick in 90:
			await ticks(1)
			if tick == 5:
				each_tick = func(delta: float) -> void: deck.position.x += speed * delta
			for body in all:
				body.velocity.y += 4 if tick == 30 else 0
				body.step()
		for tick in 30:
			await all[0].walk(Vector3.RIGHT, 1)
			all[1].step()
		for index in 2:
			var place := TOP + Vector3.RIGHT * (0.02 + 0.8 * index)
			check_near(deck.to_local(all[index].position), place, "one at %s m/s" % speed)
			all[index].free()
		deck.free()


func test_riders_queue_at_a_wall_that_holds_them_back() -> void:
	for places: Array in [[0.0, 1.0], [1.0, 0.0]]:
		each_tick = func(_delta: float) -> void: pass
		var deck := _deck()
		var barrier := box(Vector3(1, 3, 9), Vector3(3, 1.6, 0))
		var all: Array[Player] = []
		for place: float in places:
			all.append(player(Vector3.RIGHT * 0.81 * place))
		each_tick = func(delta: float) -> void: deck.position.x += 4 * delta
		for tick in 90:
			await all[0].walk(Vector3.ZERO, 1)
			all[1].step()
		for index in 2:
			check_near(
				all[index].position, Vector3.RIGHT * (1.3 + 0.8 * places[index]), "its place"
			)
			all[index].free()
		deck.free()
		barrier.free()


func _deck() -> AnimatableBody3D:
	return ground(Vector3.ZERO, AnimatableBody3D.new())


func _rider(deck: Node3D, velocity: Vector3) -> Player:
	each_tick = func(_delta: float) -> void: pass
	var body := player()
	await body.walk(Vector3.ZERO, 3)
	each_tick = func(delta: float) -> void: deck.position += velocity * delta
	await body.walk(Vector3.ZERO, 10)
	return body


## Where one ends that is put over a deck `delay` ticks after that goes by `first`, and then `each`.
func _spawn(first: float, each: float, delay: int, restores: bool) -> Vector3:
	var deck := _deck()
	deck.sync_to_physics = false
	var body := player()
	await body.walk(Vector3.ZERO, 3)
	for tick in 30:
		await ticks(1)
		deck.position.x += each if tick else first
		if tick == delay:
			body.position.y = 0.5
		body.step()
		if tick == delay and restores:
			body.mover.restore_state(body.mover.save_state())
	var place := body.position
	deck.free()
	body.free()
	return place
