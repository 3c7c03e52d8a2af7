extends SceneTree
## Times a move from GDScript: Godot's, ours, and ours without `update_body`.
##
## The arguments after `--` are OBJ levels. Each kind of move makes the same random walks, in turns.
## On Jolt it fails unless ours is `LEAST_GAIN` times as fast on each level.

const Player := preload("res://player.gd")
const LEAST_GAIN := 4.0
const WALKERS := 32
const TICKS := 240
## Of this many rounds of the same walks, the fastest counts.
const ROUNDS := 5
const SPEED := 5.0
const TICKS_A_HEADING := 60

var _random := RandomNumberGenerator.new()


func _initialize() -> void:
	var engine: String = ProjectSettings.get_setting("physics/3d/physics_engine")
	var holds := true
	print("µs a move on %s: Godot's, ours, ours without update_body" % engine)
	for path in OS.get_cmdline_user_args():
		var times := await _time_level(_read_obj(path))
		var gain := times[0] / times[1]
		print("%-16s %7.1f %6.2f %6.2f   %.1f times" % ([path.get_file()] + times + [gain]))
		holds = holds and (gain >= LEAST_GAIN or engine != "Jolt Physics")
	quit(0 if holds else 1)


func _time_level(faces: PackedVector3Array) -> Array[float]:
	var level := StaticBody3D.new()
	var collider := CollisionShape3D.new()
	collider.shape = ConcavePolygonShape3D.new()
	collider.shape.set_faces(faces)
	level.add_child(collider)
	await physics_frame
	root.add_child(level)
	await physics_frame
	var starts := _starts(level, faces)
	var times: Array[float] = [INF, INF, INF]
	for turn in ROUNDS * 3:
		times[turn % 3] = minf(times[turn % 3], await _time_walks(starts, turn % 3))
	level.free()
	return times


func _time_walks(starts: PackedVector3Array, kind: int) -> float:
	var bodies: Array[Player] = []
	var wishes := starts.duplicate()
	for start in starts:
		var body := Player.new()
		body.position = start
		body.collision_layer = 2
		body.floor_snap_length = 0.3
		body.mover.update_body = kind == 1
		root.add_child(body)
		bodies.append(body)
	_random.seed = 2
	var micros := 0
	# The first ticks are not timed: in them they land, and we build the level's tree.
	for tick in range(-TICKS_A_HEADING, TICKS):
		await physics_frame
		for index in WALKERS:
			if (tick + index) % TICKS_A_HEADING == 0 or tick == -TICKS_A_HEADING:
				wishes[index] = Vector3.RIGHT.rotated(Vector3.UP, _random.randf() * TAU) * SPEED
			_steer(bodies[index], starts[index], wishes[index], kind)
		var before := Time.get_ticks_usec()
		_move(bodies, kind)
		micros += Time.get_ticks_usec() - before if tick >= 0 else 0
	for body in bodies:
		body.free()
	return float(micros) / (WALKERS * TICKS)


func _move(bodies: Array[Player], kind: int) -> void:
	if kind == 0:
		for body in bodies:
			body.move_and_slide()
	else:
		for body in bodies:
			body.mover.move_and_slide()


## One that has fallen for over a second has left the level, and starts again.
func _steer(body: Player, start: Vector3, wish: Vector3, kind: int) -> void:
	var stands := body.is_on_floor() if kind == 0 else body.mover.is_on_floor()
	body.velocity = wish + Vector3.UP * (0.0 if stands else body.velocity.y - Player.GRAVITY / 60)
	if body.velocity.y < -Player.GRAVITY:
		body.position = start
		body.velocity = wish


## Random places on level faces, by area, that have room for a character.
func _starts(level: Node3D, faces: PackedVector3Array) -> PackedVector3Array:
	var areas := PackedFloat32Array()
	for index in range(0, faces.size(), 3):
		var normal := (faces[index + 2] - faces[index]).cross(faces[index + 1] - faces[index])
		areas.append(normal.y if normal.normalized().y > 0.9 else 0.0)
	var query := PhysicsShapeQueryParameters3D.new()
	query.shape = CapsuleShape3D.new()
	var starts := PackedVector3Array()
	_random.seed = 1
	while starts.size() < WALKERS:
		var first := 3 * _random.rand_weighted(areas)
		var feet := (faces[first] + faces[first + 1] + faces[first + 2]) / 3 + Vector3.UP * 0.1
		query.transform.origin = feet + Vector3.UP
		if level.get_world_3d().direct_space_state.intersect_shape(query, 1).is_empty():
			starts.append(feet)
	return starts


## Godot winds its fronts the other way than OBJ.
func _read_obj(path: String) -> PackedVector3Array:
	var points := PackedVector3Array()
	var faces := PackedVector3Array()
	for line in FileAccess.get_file_as_string(path).split("\n"):
		var words := line.strip_edges().split(" ", false)
		if line.begins_with("v "):
			points.append(Vector3(float(words[1]), float(words[2]), float(words[3])))
		elif line.begins_with("f "):
			for last in range(3, words.size()):
				for corner: int in [1, last, last - 1]:
					faces.append(points[int(words[corner].get_slice("/", 0)) - 1])
	return faces
