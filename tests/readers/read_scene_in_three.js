// Plays the first clip of .fbx and .glb files in three.js, and writes what it finds as JSON.
//
//     node read_scene_in_three.js RESULT.json MESH_EVERY FILE...
//
// The result has an item for each file; see tests/formats/fbx_writer/scene_readers.h. FBXLoader does not turn a file
// whose axes are not glTF's, and neither does this.
import { resolveObjectURL } from "node:buffer";
import { readFileSync, writeFileSync } from "node:fs";
import process from "node:process";
import { URL } from "node:url";
import { AnimationMixer, Loader, LoadingManager, LoopOnce, MathUtils, Texture, Vector3 } from "three";
import { FBXLoader } from "three/addons/loaders/FBXLoader.js";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";

globalThis.window = { URL, innerWidth: 1, innerHeight: 1 };
globalThis.self = globalThis;

// Node.js decodes no pictures, so a texture only tells how many bytes of the file it has.
const textureOf = (bytes) => Object.assign(new Texture(), { userData: { bytes } });

class EmbeddedImages extends Loader {
  load(url) {
    return textureOf(resolveObjectURL(url)?.size ?? 0);
  }
}

function loadFbx(bytes) {
  const root = new FBXLoader(new LoadingManager().addHandler(/./, new EmbeddedImages())).parse(bytes, "");
  const unit = ((root.parent ?? root).userData.unitScaleFactor ?? 1) / 100;
  return { root, clip: root.animations[0], unit, cameraAhead: new Vector3(1, 0, 0) };
}

async function loadGlb(bytes) {
  const loader = new GLTFLoader().register(({ json }) => ({
    name: "embedded images",
    loadTexture: async (index) => {
      const image = json.images[json.textures[index].source];
      return textureOf(json.bufferViews[image?.bufferView]?.byteLength ?? 0);
    },
  }));
  const { scene, animations } = await loader.parseAsync(bytes, "");
  return { root: scene, clip: animations[0], unit: 1, cameraAhead: new Vector3(0, 0, -1) };
}

// GLTFLoader gives each surface of a mesh an object under the node's own.
const nameOf = (object) => object.userData.originalName ?? object.userData.name ?? nameAbove(object);
const nameAbove = (object) => (object.isMesh ? nameOf(object.parent) : object.name);

function describeMaterial(material) {
  const images = {};
  for (const [key, map] of Object.entries({ color: "map", normal: "normalMap", emission: "emissiveMap" })) {
    if (material[map]) images[key] = material[map].userData.bytes;
  }
  return { name: material.name, color: [...material.color.toArray(), material.opacity], images };
}

function describeMesh(objects) {
  const cornerCount = ({ geometry }) => (geometry.index ?? geometry.attributes.position).count;
  const corners = objects.reduce((sum, object) => sum + cornerCount(object), 0);
  const uvs = objects.flatMap(({ geometry }) => [...(geometry.attributes.uv?.array ?? [])]);
  const materials = objects.flatMap((object) => [object.material].flat().map(describeMaterial));
  return { triangles: corners / 3, uvs, materials, vertices: {}, morphs: {} };
}

function posedVertices(objects, unit) {
  const distinct = new Map();
  const point = new Vector3();
  for (const object of objects) {
    for (let vertex = 0; vertex < object.geometry.attributes.position.count; vertex++) {
      const place = object.getVertexPosition(vertex, point).applyMatrix4(object.matrixWorld).multiplyScalar(unit);
      distinct.set(place.toArray().join(), place.toArray());
    }
  }
  return [...distinct.values()].flat();
}

function readScene({ root, clip, unit, cameraAhead }, meshEvery) {
  const nodes = new Map();
  const meshes = new Map();
  const found = { times_s: [0], nodes: {}, meshes: {}, cameras: {}, notes: {} };
  root.traverse((object) => {
    const name = nameOf(object);
    if (!nodes.has(name) || (object.isBone && !nodes.get(name).isBone)) nodes.set(name, object);
    if (object.isMesh) meshes.set(name, [...(meshes.get(name) ?? []), object]);
    if (object.isPerspectiveCamera) {
      found.cameras[name] = { vertical_view_rad: MathUtils.degToRad(object.fov), aspect: object.aspect };
      Object.assign(found.cameras[name], { aheads: [], ups: [] });
    }
  });
  for (const [name, objects] of meshes) found.meshes[name] = describeMesh(objects);

  const mixer = new AnimationMixer(root);
  const action = clip && mixer.clipAction(clip).setLoop(LoopOnce);
  if (action) action.clampWhenFinished = true;
  for (const { times } of clip?.tracks ?? []) {
    if (times.length > found.times_s.length) found.times_s = [...times];
  }
  found.times_s.forEach((time, frame) => {
    action?.reset().play();
    mixer.setTime(time);
    root.updateMatrixWorld(true);
    for (const [name, object] of nodes) {
      (found.nodes[name] ??= []).push(...object.getWorldPosition(new Vector3()).multiplyScalar(unit));
      found.cameras[name]?.aheads.push(...cameraAhead.clone().transformDirection(object.matrixWorld));
      found.cameras[name]?.ups.push(...new Vector3(0, 1, 0).transformDirection(object.matrixWorld));
    }
    for (const [name, objects] of meshes) {
      const mesh = found.meshes[name];
      if (meshEvery > 0 && frame % meshEvery === 0) mesh.vertices[frame] = posedVertices(objects, unit);
      for (const [morph, index] of Object.entries(objects[0].morphTargetDictionary ?? {})) {
        (mesh.morphs[morph] ??= []).push(objects[0].morphTargetInfluences[index]);
      }
    }
  });
  return found;
}

const [result, meshEvery, ...paths] = process.argv.slice(2);
const scenes = [];
for (const path of paths) {
  const bytes = new Uint8Array(readFileSync(path)).buffer;
  const loaded = path.toLowerCase().endsWith(".fbx") ? loadFbx(bytes) : await loadGlb(bytes);
  scenes.push(readScene(loaded, Number(meshEvery)));
}
writeFileSync(result, JSON.stringify(scenes));
