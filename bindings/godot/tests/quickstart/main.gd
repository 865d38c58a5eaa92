extends Node

class Seeker extends RLCharacter:
	var offset: Vector2  # from the goal

	func _begin_episode() -> void:
		offset = Vector2.from_angle(randf() * TAU) * 200

	func _observe() -> Array:
		return [offset]

	func _act(action: Array) -> void:
		offset += Vector2(action[0], action[1])
		add_reward(-offset.length() / 200)
		if offset.length() < 30:
			end_episode()

func _ready() -> void:
	var brain := RLBrain.new()
	brain.action_low = [-20, -20]
	brain.action_high = [20, 20]
	brain.max_episode_decisions = 50
	add_child(brain)
	for i in 64:
		add_child(Seeker.new())
	await get_tree().create_timer(60).timeout
	brain.make_policy().save("user://seeker.safetensors")

	brain.policy = load("user://seeker.safetensors")
	brain.learning = false
	brain.episode_ended.connect(func(_who: Node, reward: float) -> void: print(reward))
	await get_tree().create_timer(4).timeout
	get_tree().quit()
