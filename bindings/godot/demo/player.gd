extends CharacterBody3D
## Arrow keys walk, Space jumps and Shift crouches.

const SPEED := 5.0
const JUMP_SPEED := 5.0

var uses_avoidance := true

@onready var mover: AvoidanceMover = $AvoidanceMover
@onready var model: Node3D = $AvoidanceMover/Model


func _physics_process(delta: float) -> void:
	var stick := Input.get_vector("ui_left", "ui_right", "ui_up", "ui_down") * SPEED
	velocity = Vector3(stick.x, velocity.y, stick.y)
	if not is_on_floor():
		velocity += get_gravity() * delta
	elif Input.is_action_just_pressed("ui_accept"):
		velocity.y = JUMP_SPEED
	mover.crouching = Input.is_key_pressed(KEY_SHIFT)

	if uses_avoidance:
		mover.move_and_slide()
	else:
		move_and_slide()

	model.scale.y = mover.crouch_height / 1.8 if mover.is_crouched() else 1.0
	if position.y < -10:
		position = Vector3(0, 0, 4)
		reset_physics_interpolation()
