extends CharacterBody3D
## A character as a game writes it, with gravity in the air only. Its origin is at its feet.

const GRAVITY := 20.0

var mover := AvoidanceMover.new()
var collider := CollisionShape3D.new()


func _init() -> void:
	collider.shape = CapsuleShape3D.new()
	collider.shape.radius = 0.4
	collider.shape.height = 1.8
	collider.position.y = 0.9
	add_child(collider)
	add_child(mover)


func steer(wish: Vector3) -> void:
	velocity = wish + velocity.project(up_direction)
	if not is_on_floor():
		velocity -= up_direction * GRAVITY * get_physics_process_delta_time()


func step(wish := Vector3.ZERO) -> void:
	steer(wish)
	mover.move_and_slide()


func walk(wish: Vector3, ticks: int) -> void:
	for tick in ticks:
		await get_tree().physics_frame
		step(wish)


## What a script sees that loops over its slide collisions.
func slide_colliders() -> Array:
	return range(get_slide_collision_count()).map(
		func(index: int) -> Object: return get_slide_collision(index).get_collider()
	)
