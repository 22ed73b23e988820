#pragma once

#include "drivers/suits/protocol.h"
#include "formats/scene/expressions.h"
#include "motion/face_names.h"

namespace driftless::vmc {

// A face under the names that receivers know, with the shapes that an avatar needs in place of those that it lacks.
class FaceTranslator {
 public:
  // Takes the settings `presets` and `preset_names`, and the avatar's expressions if there is one.
  FaceTranslator(const CodecOptions& options, std::span<const Expression> expressions);

  // Valid until the next call.
  const std::vector<BlendShape>& Translate(const std::vector<BlendShape>& face);

 private:
  std::string Spell(const std::string& name) const;
  void Match();

  bool has_vrm1_names_;
  std::vector<std::string> avatar_names_;
  std::vector<std::string> wanted_;  // To be made of other shapes, unless they are captured.

  std::vector<std::string> captured_;
  std::vector<BlendShape> sent_;
  std::vector<std::vector<ShapeShare>> shares_;  // For each of those.
};

}  // namespace driftless::vmc
