"""Exports one moving figure as FBX files with various axes and units.

    blender -b --factory-startup --python-exit-code 1 -P export_in_blender.py -- FOLDER
"""
import random
import sys

import bpy

random.seed(1)
bpy.data.batch_remove(list(bpy.data.objects))
scene = bpy.context.scene
scene.render.fps, scene.frame_start, scene.frame_end = 30, 0, 10

bpy.ops.object.armature_add(enter_editmode=True, location=(0.2, 0.3, 0), rotation=(0, 0, 0.4))
rig = bpy.context.object
for index in range(5):
    parent = rig.data.edit_bones[-1]
    bone = rig.data.edit_bones.new(f"Bone{index}")
    bone.parent, bone.head, bone.tail, bone.roll = parent, parent.tail, (0.1 * index, 0.2, 1.2 + 0.2 * index), index
bpy.ops.object.mode_set(mode="OBJECT")

bpy.ops.mesh.primitive_cube_add(size=0.2)
hat = bpy.context.object
hat.parent, hat.parent_type, hat.parent_bone = rig, "BONE", "Bone4"

bpy.ops.mesh.primitive_cylinder_add(vertices=7, radius=0.3, location=(0, 0, 1))
body = bpy.context.object
body.parent = rig
body.modifiers.new("Skin", "ARMATURE").object = rig
for bone in rig.pose.bones:
    group = body.vertex_groups.new(name=bone.name)
    for vertex in body.data.vertices[1:]:  # Each has six bones, and the first none.
        group.add([vertex.index], random.uniform(0.1, 1), "REPLACE")
    bone.rotation_mode = "XYZ"
    for frame in (0, 4, 10):
        bone.rotation_euler = [random.uniform(-1, 1) for _ in range(3)]
        bone.keyframe_insert("rotation_euler", frame=frame)
body.shape_key_add()
shape = body.shape_key_add(name="jawOpen")
shape.data[3].co.x += 0.5
for frame in (0, 10):
    shape.value = frame / 10
    shape.keyframe_insert("value", frame=frame)

for up, forward, scaling, unit_m in (("Y", "-Z", "NONE", 1), ("Z", "Y", "UNITS", 1), ("-X", "Z", "ALL", 0.3048)):
    scene.unit_settings.scale_length = unit_m
    bpy.ops.export_scene.fbx(filepath=f"{sys.argv[-1]}/{up} up.fbx", axis_up=up, axis_forward=forward,
                             apply_scale_options=f"FBX_SCALE_{scaling}", add_leaf_bones=False,
                             bake_anim_use_all_actions=False, bake_anim_use_nla_strips=False)
