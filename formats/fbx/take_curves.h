#pragma once

#include <array>
#include <map>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "formats/fbx/budget.h"
#include "formats/fbx/curve.h"
#include "formats/fbx/model_transform.h"

namespace driftless {

// The curves of one AnimationStack, through all its layers that are on. The calls throw InputError with a clause.
class TakeCurves {
 public:
  TakeCurves(const FbxObjects& objects, const FbxRecord& stack, FbxBudget& budget);

  // Those with keys that move models and blend shapes.
  const std::vector<FbxCurve>& curves() const { return curves_; }
  // How many properties Sample() works out for every frame. One counts again for each layer.
  std::size_t moving_count() const { return moving_count_; }

  // A property's value for each frame, or one for all, or none if the take leaves it alone. A single number is in X.
  // Layers of angles are combined as turns about `axes`.
  std::vector<Eigen::Vector3d> Sample(std::int64_t object, std::string_view property, const Eigen::Vector3d& rest,
                                      const FbxFrames& frames, const FbxAxes& axes = kUsualFbxAxes) const;

 private:
  // An AnimationCurveNode.
  struct Channels {
    std::array<FbxCurve, 3> curves;
    std::array<std::optional<double>, 3> constants;  // For those without keys.

    bool Moves() const;
    std::vector<Eigen::Vector3d> Sample(const Eigen::Vector3d& rest, const FbxFrames& frames) const;
  };
  enum class Blend { kAdds, kReplaces, kMixes };  // By BlendMode.
  struct Layer {
    double percent = 100;
    Channels moving_percent;
    Blend blend = Blend::kAdds;
    bool adds_angles = false, adds_scales = false;
  };
  struct Part {
    std::size_t layer = 0;
    Channels channels;
  };

  static Channels ChannelsOf(const FbxObjects& objects, const FbxRecord& node, FbxBudget& budget);
  void AddLayer(const FbxObjects& objects, const FbxRecord& record, FbxBudget& budget);

  std::vector<Layer> layers_;
  std::map<std::pair<std::int64_t, std::string_view>, std::vector<Part>> parts_;  // The lowest layer's first.
  std::vector<FbxCurve> curves_;
  std::size_t moving_count_ = 0;
};

}  // namespace driftless
