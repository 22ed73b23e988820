#pragma once

#include <cstdint>

#include "formats/fbx/record.h"
#include "formats/scene/animation.h"
#include "formats/scene/scene.h"

namespace driftless {

// An animation's frames in FBX's terms. A rate that is a standard one but for rounding is taken as that.
class FbxTimeline {
 public:
  // Throws InputError, with a clause, if they last too long.
  explicit FbxTimeline(const Animation& animation);

  double rate_hz() const { return rate_hz_; }
  std::int32_t time_mode() const { return time_mode_; }
  std::int64_t stop_ticks() const { return stop_ticks_; }
  std::int64_t TicksAt(int frame) const;

 private:
  double rate_hz_ = 30;
  std::int32_t time_mode_ = 0;
  std::int64_t stop_ticks_ = 0;
};

// The original's, if it has any, with the new times. Throws InputError, with a clause, for axes that FBX cannot state.
FbxRecord GlobalSettingsOf(const SceneGraph& scene, const FbxTimeline& timeline, const FbxRecord& original);

}  // namespace driftless
