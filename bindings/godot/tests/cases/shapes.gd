extends "res://stage.gd"
## Godot's kinds of geometry, its filters, and edits while the game runs.


## Walks from the origin toward +X, and checks where that ends.
func _check_stop(body: Player, x: float, what: String) -> void:
	body.position = Vector3.ZERO
	await body.walk(Vector3.RIGHT * 6, 50)
	check_near(body.position, Vector3(x, 0, 0), what)


func test_scaled_shapes() -> void:
	ground()
	var hull := ConvexPolygonShape3D.new()
	hull.points = BoxMesh.new().get_faces()
	var cases := [
		[BoxShape3D.new(), Vector3(2, 3, 4), 1.0],
		[SphereShape3D.new(), Vector3(3, 3, 3), 1.5],
		[CapsuleShape3D.new(), Vector3(2, 2, 2), 1.0],
		[CylinderShape3D.new(), Vector3(3, 1, 3), 1.5],
		[hull, Vector3(-3, 2, 2), 1.5],
		[BoxMesh.new().create_trimesh_shape(), Vector3(2.5, 4, 2), 1.25],
	]
	var body := player()
	for case: Array in cases:
		var obstacle := solid(case[0], Transform3D(Basis.from_scale(case[1]), Vector3(4, 0.9, 0)))
		await _check_stop(body, 4 - case[2] - 0.4, str(case[0]))
		obstacle.free()


func test_world_boundary_and_flat_hull() -> void:
	var boundary := WorldBoundaryShape3D.new()
	# Jolt itself puts a plane that misses its shape's origin on the wrong side of that.
	var height := 0 if "Jolt" in ProjectSettings.get_setting("physics/3d/physics_engine") else 2
	boundary.plane = Plane(Vector3.UP, height)
	solid(boundary, Transform3D(Basis(), Vector3.DOWN * height))
	var sheet := ConvexPolygonShape3D.new()
	sheet.points = quad_faces(Vector3.RIGHT * 3, Vector3.LEFT)
	solid(sheet, Transform3D())
	await _check_stop(player(), 2.6, "at the sheet")


func test_heightmap_with_an_edit_and_a_hole() -> void:
	var map := HeightMapShape3D.new()
	map.map_width = 9
	map.map_depth = 5
	solid(map, Transform3D(Basis.from_scale(Vector3.ONE * 2), Vector3.ZERO))
	var body := player(Vector3(1, 0, 1))
	await body.walk(Vector3.ZERO, 5)
	var heights := map.map_data
	for index in heights.size():
		heights[index] = 0.1 * (index % 9 - 4) - 1
	map.map_data = heights
	await body.walk(Vector3.ZERO, 60)
	check_near(body.position.y, -1.9 + 0.4 * (sqrt(1.01) - 1), "on the slope")
	heights[2 * 9 + 5] = NAN
	map.map_data = heights
	await body.walk(Vector3.ZERO, 30)
	check(body.position.y < -3, "it stands on a hole")


func test_one_sided_wall() -> void:
	ground()
	var shape := quad(Vector3.RIGHT * 2, Vector3.LEFT)
	solid(shape, Transform3D())
	var body := player()
	await _check_stop(body, 1.6, "from the front")
	shape.set_faces(quad_faces(Vector3.RIGHT * 2, Vector3.RIGHT))
	await body.walk(Vector3.RIGHT * 6, 20)
	check(body.position.x > 3.5, "the back blocks at %s" % body.position)
	shape.backface_collision = true
	await _check_stop(body, 1.6, "two-sided")


func test_jump_through_a_one_sided_floor_of_the_same_mesh() -> void:
	var shape := ConcavePolygonShape3D.new()
	shape.set_faces(quad_faces(Vector3.ZERO, Vector3.UP) + quad_faces(Vector3.UP * 2, Vector3.UP))
	solid(shape, Transform3D())
	var body := player(Vector3(1, 0, 0))
	await body.walk(Vector3.ZERO, 3)
	body.velocity.y = 10
	await body.walk(Vector3.ZERO, 90)
	check_near(body.position, Vector3(1, 2, 0), "on the upper floor")


func test_csg_with_an_edit() -> void:
	ground()
	var block := CSGBox3D.new()
	block.size = Vector3(2, 6, 6)
	block.position.x = 3
	block.use_collision = true
	add_child(block)
	var body := player()
	await _check_stop(body, 1.6, "at the block")
	var niche := CSGBox3D.new()
	niche.operation = CSGShape3D.OPERATION_SUBTRACTION
	niche.size = Vector3(2, 5, 2)
	niche.position.x = -1
	block.add_child(niche)
	await body.walk(Vector3.RIGHT * 6, 20)
	check_near(body.position.x, 2.6, "in the niche")
	check(block in body.slide_colliders(), "the block is not the collider")
	block.use_collision = false
	await body.walk(Vector3.RIGHT * 6, 10)
	check_near(body.position.x, 3.6, "with no collision")


func test_grid_map_with_edits() -> void:
	var tile := BoxMesh.new().create_trimesh_shape()
	var grid := GridMap.new()
	grid.mesh_library = MeshLibrary.new()
	grid.mesh_library.create_item(0)
	grid.mesh_library.set_item_mesh(0, BoxMesh.new())
	grid.mesh_library.set_item_shapes(0, [tile, Transform3D()])
	grid.cell_size = Vector3.ONE
	for index in 49:
		grid.set_cell_item(Vector3i(index % 7 - 1, -1, floori(index / 7.0) - 3), 0)
	grid.set_cell_item(Vector3i(2, 0, 0), 0)
	grid.position.z = -0.5
	add_child(grid)
	await ticks(2)
	var body := player()
	await _check_stop(body, 1.6, "at the cell")
	grid.set_cell_item(Vector3i(2, 0, 0), GridMap.INVALID_CELL_ITEM)
	grid.set_cell_item(Vector3i(4, 0, 0), 0)
	await _check_stop(body, 3.6, "at the moved cell")
	tile.set_faces(Transform3D(Basis(), Vector3.DOWN * 0.25) * tile.get_faces())
	await body.walk(Vector3.ZERO, 30)
	check_near(body.position.y, -0.25, "on the edited tile")


func test_a_body_made_on_the_server() -> void:
	ground()
	var shape := PhysicsServer3D.concave_polygon_shape_create()
	var rid := PhysicsServer3D.body_create()
	var place := func(x: float) -> void:
		PhysicsServer3D.shape_set_data(
			shape, {faces = quad_faces(Vector3.RIGHT * x, Vector3.LEFT), backface_collision = false}
		)
	place.call(2)
	PhysicsServer3D.body_set_mode(rid, PhysicsServer3D.BODY_MODE_STATIC)
	PhysicsServer3D.body_add_shape(rid, shape)
	PhysicsServer3D.body_set_space(rid, get_world_3d().space)
	var body := player()
	await _check_stop(body, 1.6, "at the wall")
	place.call(3)
	AvoidanceMover.forget_shape(shape)
	await _check_stop(body, 2.6, "at the edited wall")
	PhysicsServer3D.free_rid(rid)
	PhysicsServer3D.free_rid(shape)
	await body.walk(Vector3.RIGHT * 6, 10)
	check_near(body.position.x, 3.6, "after it is freed")


func test_a_dense_mesh_hides_nothing() -> void:
	var dense := PlaneMesh.new()
	dense.size = Vector2(8, 8)
	dense.subdivide_width = 79
	dense.subdivide_depth = 79
	var level := solid(dense.create_trimesh_shape(), Transform3D())
	for index in 12:
		level.add_child(CollisionShape3D.new())
		level.get_child(-1).shape = box_shape(Vector3(1, 4, 1))
		level.get_child(-1).position = Vector3(3, 2, index - 6)
	var body := player()
	await _check_stop(body, 2.1, "at the body's own boxes")
	wall(1)
	await _check_stop(body, 0.6, "at another body")


func test_filters_and_edits_of_a_wall_that_it_leans_on() -> void:
	ground()
	var body := player()
	var edits: Array[Callable] = [
		func(it: Node) -> void: it.collision_layer = 2,
		func(it: Node) -> void: body.add_collision_exception_with(it),
		func(it: Node) -> void: it.add_collision_exception_with(body),
		func(it: Node) -> void: it.get_child(0).disabled = true,
		func(it: Node) -> void: it.get_child(0).position.z = 30,
		func(it: Node) -> void: it.get_child(0).shape.size = Vector3.ONE * 0.1,
		func(it: Node) -> void: it.get_child(0).free(),
		func(it: Node) -> void: it.process_mode = Node.PROCESS_MODE_DISABLED,
		func(it: Node) -> void: remove_child(it),
		func(it: Node) -> void: it.queue_free(),
	]
	for index in edits.size():
		var obstacle := wall(1)
		await _check_stop(body, 0.6, "before edit %d" % index)
		edits[index].call(obstacle)
		await body.walk(Vector3.RIGHT * 6, 20)
		check_near(body.position.x, 2.6, "after edit %d" % index)
		if is_instance_valid(obstacle):
			obstacle.free()


func test_a_soft_body_is_left_out() -> void:
	ground()
	var cloth := SoftBody3D.new()
	cloth.mesh = BoxMesh.new()
	cloth.position = Vector3(2, 0.6, 0)
	add_child(cloth)
	await _check_stop(player(), 5, "past the soft body")
