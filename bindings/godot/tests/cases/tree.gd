extends "res://stage.gd"
## Characters that change parents and worlds, or wait in a pool.


func test_reparenting_keeps_a_crouch_under_a_roof() -> void:
	ground()
	var roof := box(Vector3(4, 1, 4), Vector3(3, 1.8, 0))
	var body := player()
	body.mover.crouching = true
	await body.walk(Vector3.RIGHT * 3, 60)
	body.mover.crouching = false
	body.reparent(roof)
	await body.walk(Vector3.ZERO, 3)
	check(body.mover.is_crouched() and not body.mover.is_stuck(), "it stood up")
	await body.walk(Vector3.RIGHT * 3, 60)
	check_near(body.global_position, Vector3.RIGHT * 6, "past the roof")
	check_near(body.collider.shape.height, 1.8, "the shape's height")


func test_reparenting_is_no_press_of_a_held_button() -> void:
	var floor_body := ground()
	var body := player()
	body.mover.motor = AvoidanceMotor.new()
	body.mover.jump = true
	await body.walk(Vector3.ZERO, 120)
	body.reparent(floor_body)
	await body.walk(Vector3.ZERO, 5)
	check_near(body.global_position, Vector3.ZERO, "its place")


func test_one_from_a_pool_starts_where_it_is_put() -> void:
	ground()
	var body := player()
	body.mover.crouching = true
	await body.walk(Vector3.RIGHT, 5)
	remove_child(body)
	body.mover.crouching = false
	body.position = Vector3(5, 2, 0)
	add_child(body)
	await body.walk(Vector3.ZERO, 1)
	check(not body.is_on_floor(), "on the floor in the air")
	await body.walk(Vector3.ZERO, 60)
	check_near(body.position, Vector3.RIGHT * 5, "its place")
	check(not body.mover.is_crouched(), "it stayed down")


func test_its_world_is_freed_while_it_stays_in_the_tree() -> void:
	var viewport := _own_world()
	var body := player()
	body.reparent(viewport)
	for is_own: bool in [false, true, false]:
		await body.walk(Vector3.ZERO, 3)
		viewport.own_world_3d = is_own
	await body.walk(Vector3.RIGHT, 60)
	check_near(body.position, Vector3.RIGHT, "its place")


func test_a_crowd_meets_only_those_in_its_space() -> void:
	ground()
	var all: Array[Player] = [player(), player(Vector3.RIGHT), player(Vector3.RIGHT * 2)]
	all[1].reparent(_own_world())
	all[2].process_mode = PROCESS_MODE_DISABLED
	await _lead(all)
	for index in 3:
		check_near(all[index].position, Vector3.RIGHT * [3, 1, 2][index], "member %d" % index)


func test_a_member_that_makes_godots_move_blocks_the_crowd() -> void:
	ground()
	var all: Array[Player] = [player(), player(Vector3.RIGHT * 2)]
	all[1].collider.shape = box_shape(Vector3(1, 1.8, 1))
	await _lead(all)
	check_logged("not a CapsuleShape3D")
	check_near(all[0].position.x, 1.1, "before the box")


## It has a floor.
func _own_world() -> SubViewport:
	var viewport := SubViewport.new()
	viewport.own_world_3d = true
	add_child(viewport)
	ground().reparent(viewport)
	return viewport


## The first walks 3 m.
func _lead(all: Array[Player]) -> void:
	for tick in 60:
		await ticks(1)
		all[0].steer(Vector3.RIGHT * 3)
		AvoidanceMover.move_crowd(all.map(func(it: Player) -> Node: return it.mover))
