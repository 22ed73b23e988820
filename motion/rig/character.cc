#include "motion/rig/character.h"

namespace driftless {

Character CharacterOf(const SuitRecording& recording) {
  Character character{{recording.clip.Slice(0, 0), recording.humanoid, recording.first_motion_frame,
                       recording.standing_pose, recording.height_m}};
  if (recording.clip.skeleton().joints[recording.humanoid[Role::kHips]].channels.size() < 6)
    character.recording.clip.CompleteRootChannels();
  return character;
}

SharedRig RigOf(const Character& character) {
  Rig rig = *RiggedClip(character.recording).rig();
  Clip scaled(rig.skeleton, 1, {});
  scaled.ScaleLengths(character.size);
  return std::make_shared<const Rig>(Rig{scaled.skeleton(), rig.humanoid, character.size * rig.height_m});
}

}  // namespace driftless
