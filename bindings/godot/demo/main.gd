extends Node3D
## Moves the platforms and the camera, and switches between the two moves.

const CAMERA_OFFSET := Vector3(0, 9, 11)

var _time := 0.0


func _physics_process(delta: float) -> void:
	_time += delta
	$Turntable.rotate_y(1.5 * delta)
	$Lift.position.y = 0.7 - 0.7 * cos(_time)
	# The mover glides over stairs, so the camera follows it and not the body.
	$Camera.position = $Player/AvoidanceMover.global_position + CAMERA_OFFSET
	$Panel/Time.text = "%.0f µs a move in the crowd" % $Crowd.microseconds


func _on_switch_toggled(is_on: bool) -> void:
	$Player.uses_avoidance = is_on
	$Crowd.uses_avoidance = is_on
