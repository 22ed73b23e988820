// A user's character with an actor's motion, from a binary glTF.
import { type AnimationAction, AnimationMixer, Group, LoadingManager, LoopOnce, type Texture } from "three";
import { type GLTF, GLTFLoader } from "three/addons/loaders/GLTFLoader.js";

import { discard } from "./scenery";

export class Character extends Group {
  private readonly mixer: AnimationMixer;
  private readonly action: AnimationAction;

  static async read(bytes: ArrayBuffer) {
    // A texture that the file only names is not on the server either.
    const manager = new LoadingManager().setURLModifier((url) => (url.startsWith("blob:") ? url : "blob:absent"));
    return new Character(await new GLTFLoader(manager).parseAsync(bytes, ""));
  }

  private constructor({ scene, animations }: GLTF) {
    super();
    this.add(scene);
    // At the actor's size, it walks on the actor's path.
    this.scale.setScalar(1 / Number(scene.userData.travel_scale ?? 1));
    scene.traverse((part) => (part.frustumCulled = false));
    this.mixer = new AnimationMixer(scene);
    this.action = this.mixer.clipAction(animations[0]!).setLoop(LoopOnce, 1);
    this.action.clampWhenFinished = true;
  }

  pose(seconds: number) {
    this.action.reset().play();
    this.mixer.setTime(Math.max(seconds, 0));
  }

  dispose() {
    this.traverse((part) => {
      for (const value of Object.values((part as { material?: object }).material ?? {}) as (Texture | null)[])
        if (value?.isTexture) value.dispose();
    });
    discard(this);
  }
}
