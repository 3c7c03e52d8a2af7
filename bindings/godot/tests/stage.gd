extends Node3D
## What the tests build their worlds with.

const Player := preload("res://player.gd")
## The controller keeps its surfaces to a millimetre or so.
const CLOSE := 0.003

var messages: Array[String]
var each_tick := func(_delta: float) -> void: pass


func _physics_process(delta: float) -> void:
	each_tick.call(delta)


func check(holds: bool, what: String) -> void:
	if not holds:
		push_error(what)


func check_near(actual: Variant, expected: Variant, what: String, within := CLOSE) -> void:
	var error: float = actual.distance_to(expected) if actual is Vector3 else abs(actual - expected)
	check(error <= within, "%s is %s, not %s" % [what, actual, expected])


## Takes the one message that has been logged, which must hold `part`.
func check_logged(part: String) -> void:
	var logged := messages.duplicate()
	messages.clear()
	check(logged.size() == 1 and part in logged[0], "logged %s, not '%s'" % [logged, part])


func ticks(count: int) -> void:
	for tick in count:
		await get_tree().physics_frame


func player(at := Vector3.ZERO) -> Player:
	var body := Player.new()
	body.position = at
	add_child(body)
	return body


func solid(shape: Shape3D, at: Transform3D, body: PhysicsBody3D = null) -> PhysicsBody3D:
	body = body if body else StaticBody3D.new()
	var collider := CollisionShape3D.new()
	collider.shape = shape
	body.add_child(collider)
	body.transform = at
	add_child(body)
	return body


func box(size: Vector3, at: Vector3, body: PhysicsBody3D = null) -> PhysicsBody3D:
	return solid(box_shape(size), Transform3D(Basis(), at), body)


func box_shape(size: Vector3) -> BoxShape3D:
	var shape := BoxShape3D.new()
	shape.size = size
	return shape


## Its top is at the height of `at`.
func ground(at := Vector3.ZERO, body: PhysicsBody3D = null) -> PhysicsBody3D:
	return box(Vector3(40, 1, 40), at + Vector3.DOWN * 0.5, body)


## Its near face is at `x`.
func wall(x: float, body: PhysicsBody3D = null) -> PhysicsBody3D:
	return box(Vector3(1, 4, 20), Vector3(x + 0.5, 2, 0), body)


## Eight steps toward +X from x = 1, and then a landing.
func stairs(rise: float) -> void:
	for index in 8:
		box(Vector3(10, rise, 4), Vector3(6 + 0.3 * index, rise * (index + 0.5), 0))


## A square of 8 m that faces along `normal`.
func quad_faces(center: Vector3, normal: Vector3) -> PackedVector3Array:
	var u := 4 * normal.cross(Vector3.BACK)
	var v := normal.cross(u)
	var corners := [center - u - v, center - u + v, center + u + v, center + u - v]
	return PackedVector3Array([0, 1, 2, 0, 2, 3].map(func(it: int) -> Vector3: return corners[it]))


func quad(center: Vector3, normal: Vector3) -> ConcavePolygonShape3D:
	var shape := ConcavePolygonShape3D.new()
	shape.set_faces(quad_faces(center, normal))
	return shape
