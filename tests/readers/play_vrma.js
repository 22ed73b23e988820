// Plays a VRM Animation on an avatar with pixiv's three-vrm, and prints as JSON where its bones are at a time, and the
// weights of its morph targets.
//
//     node play_vrma.js AVATAR.vrm MOTION.vrma SECONDS
import console from "node:console";
import { readFileSync } from "node:fs";
import process from "node:process";
import { VRMLoaderPlugin, VRMUtils } from "@pixiv/three-vrm";
import { createVRMAnimationClip, VRMAnimationLoaderPlugin } from "@pixiv/three-vrm-animation";
import { AnimationMixer, Texture, Vector3 } from "three";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";

const loader = new GLTFLoader()
  .register(() => ({ name: "no pictures", loadTexture: async () => new Texture() }))
  .register((parser) => new VRMLoaderPlugin(parser))
  .register((parser) => new VRMAnimationLoaderPlugin(parser));
const load = async (path) => (await loader.parseAsync(new Uint8Array(readFileSync(path)).buffer, "")).userData;

const [avatar, motion, seconds] = process.argv.slice(2);
const { vrm } = await load(avatar);
VRMUtils.rotateVRM0(vrm);
const mixer = new AnimationMixer(vrm.scene);
mixer.clipAction(createVRMAnimationClip((await load(motion)).vrmAnimations[0], vrm)).play();
mixer.setTime(Number(seconds));
vrm.update(0);

const found = { bones: {}, morphs: {} };
for (const [name, { node }] of Object.entries(vrm.humanoid.rawHumanBones)) {
  found.bones[name] = node.getWorldPosition(new Vector3()).toArray();
}
vrm.scene.traverse((object) => {
  for (const [name, index] of Object.entries(object.morphTargetDictionary ?? {})) {
    found.morphs[name] = object.morphTargetInfluences[index];
  }
});
console.log(JSON.stringify(found));
