extends Suite


func test_rays_in_2d() -> void:
	var carrier := _add_disc(StaticBody2D.new(), Vector2(50, 50))
	carrier.rotation = PI / 2
	var sensor := RLRaySensor2D.new()
	sensor.ray_count = 3
	sensor.length = 100
	sensor.position.x = -20
	carrier.add_child(sensor)
	_add_disc(StaticBody2D.new(), Vector2(50, 100))
	_add_disc(StaticBody2D.new(), Vector2(80, 30)).collision_layer = 2
	_add_disc(Area2D.new(), Vector2(0, 30))
	await ticks(1)
	_check_shares(sensor.sense(), [1, 0.6, 1])
	sensor.collision_mask = 3
	sensor.collide_with_areas = true
	_check_shares(sensor.sense(), [0.2, 0.6, 0.4])
	sensor.length = 200
	_check_shares(sensor.sense(), [0.1, 0.3, 0.2])
	sensor.reparent(self)
	_check_shares(sensor.sense(), [0.1, 0.05, 0.2])


func test_rays_in_3d() -> void:
	var sensor := RLRaySensor3D.new()
	sensor.ray_count = 3
	add_child(sensor)
	for place: Vector3 in [Vector3(0, 0, -5.5), Vector3(2.5, 0, 0)]:
		var body := StaticBody3D.new()
		body.position = place
		body.shape_owner_add_shape(body.create_shape_owner(body), BoxShape3D.new())
		add_child(body)
	await ticks(1)
	_check_shares(sensor.sense(), [1, 0.5, 0.2])


func test_the_fan() -> void:
	var sensor := RLRaySensor2D.new()
	sensor.ray_count = 1
	check_equal(sensor.get_rays(), [Vector2(300, 0)])
	sensor.ray_count = 4
	sensor.spread_degrees = 360
	var ends := sensor.get_rays().map(func(end: Vector2) -> Vector2: return end.round())
	check_equal(ends, [Vector2(-300, 0), Vector2(0, -300), Vector2(300, 0), Vector2(0, 300)])
	check_equal(sensor.sense(), PackedFloat32Array())
	check_logged("RLRaySensor2D: sense() needs the sensor to be in the scene tree*")
	sensor.free()


func _add_disc(body: CollisionObject2D, place: Vector2) -> CollisionObject2D:
	body.position = place
	body.shape_owner_add_shape(body.create_shape_owner(body), CircleShape2D.new())
	add_child(body)
	return body


func _check_shares(shares: PackedFloat32Array, expected: Array[float]) -> void:
	check_equal(shares.size(), expected.size())
	for i in expected.size():
		check(absf(shares[i] - expected[i]) < 0.001, "%s is not %s" % [shares, expected])
