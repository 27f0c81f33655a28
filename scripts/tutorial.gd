# The scene that the last step of docs/tutorial.md builds, with a floor, a sun and a camera.
extends SceneTree


func place(node, at):
	node.position = at
	root.add_child(node)
	return node


func quad(size, at, material):
	var node = MeshInstance3D.new()
	node.mesh = QuadMesh.new()
	node.mesh.size = size
	node.material_override = material
	return place(node, at)


func strip(height, top):
	var material = load("trim/trim.tres").duplicate()
	material.uv1_scale = Vector3(3, height, 1)
	material.uv1_offset = Vector3(0, top, 0)
	return material


func light():
	var sun = place(DirectionalLight3D.new(), Vector3.ZERO)
	sun.rotation_degrees = Vector3(-40, -50, 0)
	sun.shadow_enabled = true
	sun.directional_shadow_max_distance = 12
	# The OpenGL renderer adds a light with shadows after tone mapping, which makes it far brighter.
	sun.light_energy = 0.36
	var environment = Environment.new()
	environment.background_mode = Environment.BG_SKY
	environment.sky = Sky.new()
	environment.sky.sky_material = ProceduralSkyMaterial.new()
	root.world_3d.environment = environment


func _initialize():
	quad(Vector2(6, 3), Vector3(0, 1.5, 0), load("wall/wall.tres"))
	quad(Vector2(6, 0.3), Vector3(0, 0.15, 0.02), strip(0.301, 0.016))
	quad(Vector2(6, 0.14), Vector3(0, 2.3, 0.02), strip(0.141, 0.359))
	place(load("barrier.glb").instantiate(), Vector3(1.0, 0, 0.9))
	var ground = StandardMaterial3D.new()
	ground.albedo_color = Color(0.44, 0.4, 0.35)
	quad(Vector2(20, 20), Vector3.ZERO, ground).rotation_degrees.x = -90
	light()
	var camera = place(Camera3D.new(), Vector3(-0.9, 1.45, 4.5))
	camera.rotation_degrees = Vector3(-6, -11, 0)
	camera.fov = 41
	root.msaa_3d = Viewport.MSAA_4X
	await process_frame
	await RenderingServer.frame_post_draw
	root.get_texture().get_image().save_jpg("tutorial.jpg", 0.85)
	quit()
