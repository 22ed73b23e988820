// Gives one frame of VMC to an avatar in pixiv's three-vrm as a receiver in Unity would: each bone's message replaces the
// local position and rotation of its node, or of the control rig's. Prints as JSON where the bones then are, how far they
// have turned from the rest pose, and the weights of the morph targets.
//
//     node play_vmc.js AVATAR.vrm FRAME.json original|normalized
//
// The frame is {"bones": {NAME: [seven numbers]}, "shapes": {NAME: weight}}.
import console from "node:console";
import { readFileSync } from "node:fs";
import process from "node:process";
import { VRMLoaderPlugin, VRMUtils } from "@pixiv/three-vrm";
import { Quaternion, Vector3 } from "three";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";

const [avatar, frameFile, rig] = process.argv.slice(2);
const loader = new GLTFLoader().register((parser) => new VRMLoaderPlugin(parser));
const { vrm } = (await loader.parseAsync(new Uint8Array(readFileSync(avatar)).buffer, "")).userData;
const frame = JSON.parse(readFileSync(frameFile, "utf8"));
VRMUtils.rotateVRM0(vrm);

// The library uses VRM 1.0's names for either version.
const boneName = (unity) =>
  (unity[0].toLowerCase() + unity.slice(1))
    .replace("ThumbProximal", "ThumbMetacarpal")
    .replace("ThumbIntermediate", "ThumbProximal");
const presets = { A: "aa", O: "oh", U: "ou", Joy: "happy", Blink: "blink", Blink_L: "blinkLeft", Blink_R: "blinkRight" };

const names = Object.keys(frame.bones).filter((name) => vrm.humanoid.getRawBoneNode(boneName(name)));
const rotationOf = (name) => vrm.humanoid.getRawBoneNode(boneName(name)).getWorldQuaternion(new Quaternion());
const rests = new Map(names.map((name) => [name, rotationOf(name)]));

// UniVRM mirrors a VRM 0.x in Z, and a VRM 1.0 in X.
const [mx, mz] = vrm.meta.metaVersion === "0" ? [1, -1] : [-1, 1];
vrm.humanoid.autoUpdateHumanBones = rig === "normalized";
for (const name of names) {
  const [x, y, z, qx, qy, qz, qw] = frame.bones[name];
  const node = vrm.humanoid[rig === "normalized" ? "getNormalizedBoneNode" : "getRawBoneNode"](boneName(name));
  node.position.set(mx * x, y, mz * z);
  node.quaternion.set(-mx * qx, -qy, -mz * qz, qw);
}
for (const [name, weight] of Object.entries(frame.shapes)) vrm.expressionManager?.setValue(presets[name] ?? name, weight);
vrm.humanoid.update();
vrm.expressionManager?.update();

const found = { places: {}, turns: {}, morphs: [] };
for (const name of names) {
  found.places[name] = vrm.humanoid.getRawBoneNode(boneName(name)).getWorldPosition(new Vector3()).toArray();
  found.turns[name] = rotationOf(name).multiply(rests.get(name).invert()).toArray();
}
vrm.scene.traverse((object) => found.morphs.push(...(object.morphTargetInfluences ?? [])));
console.log(JSON.stringify(found));
