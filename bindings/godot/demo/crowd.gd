extends Node3D
## Walkers that cross a circle, all through its middle.

const CHARACTER := preload("res://character.tscn")
const COUNT := 24
const RADIUS := 4.0
const SPEED := 2.0

var uses_avoidance := true
## The mean time of one walker's move.
var microseconds := 0.0

var _movers: Array[AvoidanceMover] = []
var _goals: Array[Vector3] = []


func _ready() -> void:
	for index in COUNT:
		var body: CharacterBody3D = CHARACTER.instantiate()
		body.position = Vector3.RIGHT.rotated(Vector3.UP, TAU * index / COUNT) * RADIUS
		add_child(body)
		_movers.append(body.get_node("AvoidanceMover"))
		_goals.append(-body.position)


func _physics_process(delta: float) -> void:
	for index in COUNT:
		_steer(get_child(index), index, delta)
	var before := Time.get_ticks_usec()
	if uses_avoidance:
		AvoidanceMover.move_crowd(_movers)
	else:
		for body: CharacterBody3D in get_children():
			body.move_and_slide()
	microseconds = lerpf(microseconds, float(Time.get_ticks_usec() - before) / COUNT, 0.05)


func _steer(body: CharacterBody3D, index: int, delta: float) -> void:
	var way := (_goals[index] - body.position).slide(Vector3.UP)
	if way.length() < 0.5:
		_goals[index] = -_goals[index]
	body.velocity = way.normalized() * SPEED + Vector3.UP * body.velocity.y
	if not body.is_on_floor():
		body.velocity += body.get_gravity() * delta
