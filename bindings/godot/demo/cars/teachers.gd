class_name Teachers
## Two ways to show the cars how. Each gives an action: the wheel and the pedal, from 0 to 2.

const CRUISING_SPEED := 215.0


## Aims at the middle of the road, a little way ahead.
static func scripted(driver: Driver) -> Array:
	var car := driver.car
	var angle := car.get_angle_to(driver.track.point(driver.progress + 7))
	var wheel := 1 if absf(angle) < 0.12 else 1 + int(signf(angle))
	return [wheel, 2 if car.local_velocity().x < CRUISING_SPEED else 1]


static func keyboard() -> Array:
	var wheel := Input.get_axis("ui_left", "ui_right")
	var pedal := Input.get_axis("ui_down", "ui_up")
	return [1 + roundi(wheel), 1 + roundi(pedal)]
