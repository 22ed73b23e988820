#include "formats/fbx/take_curves.h"

#include <algorithm>
#include <cmath>

#include "formats/scene/animation.h"

namespace driftless {
namespace {

Eigen::Array3d ShareOfScale(const Eigen::Vector3d& scale, double share) {
  return scale.unaryExpr(
      [&](double factor) { return share > 0 ? std::copysign(std::pow(std::abs(factor), share), factor) : 1; });
}

}  // namespace

bool TakeCurves::Channels::Moves() const { return std::ranges::any_of(curves, &FbxCurve::moves); }

std::vector<Eigen::Vector3d> TakeCurves::Channels::Sample(const Eigen::Vector3d& rest, const FbxFrames& frames) const {
  std::vector<Eigen::Vector3d> samples(Moves() ? frames.count : 1);
  for (int axis = 0; axis < 3; ++axis) {
    const std::vector<double> values =
        curves[axis].times().empty() ? std::vector{constants[axis].value_or(rest[axis])} : curves[axis].Sample(frames);
    for (int frame = 0; frame < std::ssize(samples); ++frame) samples[frame][axis] = KeyAt(values, frame);
  }
  return samples;
}

TakeCurves::Channels TakeCurves::ChannelsOf(const FbxObjects& objects, const FbxRecord& node, FbxBudget& budget) {
  const auto axis_of = [](std::string_view name) { return name == "d|Y" ? 1 : name == "d|Z" ? 2 : 0; };
  budget.SpendOn(node, objects);
  Channels channels;
  for (const FbxRecord& entry : ChildOf(node, "Properties70").children) {
    if (FbxText(entry).starts_with("d|"))
      channels.constants[axis_of(FbxText(entry))] = FbxNumber(entry, FbxProperties::kFirstValue);
  }
  for (const FbxLink& link : objects.Sources(node)) {
    FbxCurve& curve = channels.curves[axis_of(link.property)];
    if (link.object->name != "AnimationCurve" || !curve.times().empty()) continue;
    budget.SpendOn(*link.object, objects);
    curve = FbxCurve(*link.object);
    budget.Spend(curve.times().size(), 8);
  }
  return channels;
}

void TakeCurves::AddLayer(const FbxObjects& objects, const FbxRecord& record, FbxBudget& budget) {
  const FbxProperties properties = objects.Properties(record);
  Layer& layer = layers_.emplace_back(
      Layer{.percent = properties.Number("Weight", 100),
            .blend = static_cast<Blend>(std::clamp<std::int64_t>(properties.Integer("BlendMode", 0), 0, 2)),
            .adds_angles = properties.Integer("RotationAccumulationMode", 0) != 0,
            .adds_scales = properties.Integer("ScaleAccumulationMode", 0) != 0});
  for (const FbxRecord* node : objects.Sources(record, "AnimationCurveNode")) {
    budget.Spend(objects.Destinations(*node).size(), 8);
    for (const auto& [object, property] : objects.Destinations(*node)) {
      if (object == &record && property == "Weight") layer.moving_percent = ChannelsOf(objects, *node, budget);
      const bool is_motion = object->name == "Model" ? property.starts_with("Lcl ") : property == "DeformPercent";
      if (!is_motion && !property.starts_with("TC")) continue;
      budget.Spend(2 * sizeof(Part) + property.size());
      std::vector<Part>& parts = parts_[{ObjectId(*object), property}];
      if (!parts.empty() && parts.back().layer + 1 == layers_.size()) continue;
      parts.push_back({layers_.size() - 1, ChannelsOf(objects, *node, budget)});
      for (const FbxCurve& curve : parts.back().channels.curves) {
        if (is_motion && !curve.times().empty()) curves_.push_back(curve);
      }
    }
  }
  if (layer.moving_percent.Moves()) curves_.push_back(layer.moving_percent.curves[0]);
}

TakeCurves::TakeCurves(const FbxObjects& objects, const FbxRecord& stack, FbxBudget& budget) {
  const std::vector<const FbxRecord*> layers = objects.Sources(stack, "AnimationLayer");
  const auto is = [&](const FbxRecord* layer, const char* flag) {
    budget.SpendOn(*layer, objects);
    return objects.Properties(*layer).Integer(flag, 0) != 0;
  };
  const bool has_solo = std::ranges::any_of(layers, [&](const FbxRecord* layer) { return is(layer, "Solo"); });
  for (const FbxRecord* layer : layers) {
    if (!is(layer, "Mute") && (!has_solo || layer == layers[0] || is(layer, "Solo"))) AddLayer(objects, *layer, budget);
  }
  const auto moves = [&](const Part& part) {
    return part.channels.Moves() || layers_[part.layer].moving_percent.Moves();
  };
  for (const auto& [property, parts] : parts_) {
    if (!std::ranges::any_of(parts, moves)) continue;
    moving_count_ += parts.size();
    for (const Part& part : parts) budget.Spend(layers_[part.layer].moving_percent.curves[0].times().size(), 8);
  }
}

std::vector<Eigen::Vector3d> TakeCurves::Sample(std::int64_t object, std::string_view property,
                                                const Eigen::Vector3d& rest, const FbxFrames& frames,
                                                const FbxAxes& axes) const {
  const auto found = parts_.find({object, property});
  if (found == parts_.end()) return {};
  const bool is_turn = property == "Lcl Rotation", is_scale = property == "Lcl Scaling";
  std::vector<Eigen::Vector3d> values = {rest};
  for (const Part& part : found->second) {
    if (part.layer == 0) {
      values = part.channels.Sample(rest, frames);
      continue;
    }
    const Layer& layer = layers_[part.layer];
    const bool multiplies = is_scale && !layer.adds_scales;
    const std::vector<Eigen::Vector3d> own = part.channels.Sample(
        layer.blend == Blend::kAdds ? Eigen::Vector3d::Constant(multiplies ? 1 : 0) : rest, frames);
    const std::vector<Eigen::Vector3d> percents = layer.moving_percent.Sample({layer.percent, 0, 0}, frames);
    values.resize(std::max({values.size(), own.size(), percents.size()}), Eigen::Vector3d(values[0]));
    for (int frame = 0; frame < std::ssize(values); ++frame) {
      Eigen::Vector3d& value = values[frame];
      const Eigen::Vector3d& above = KeyAt(own, frame);
      const double weight = std::clamp(KeyAt(percents, frame).x() / 100, 0.0, 1.0);
      const double kept = layer.blend == Blend::kAdds ? 1 : layer.blend == Blend::kMixes ? 1 - weight : 0;
      if (is_turn && !layer.adds_angles) {
        const Eigen::Quaterniond from = RotationOfAngles(value, axes), turn = RotationOfAngles(above, axes);
        const double share = layer.blend == Blend::kReplaces ? 1 : weight;  // As in Autodesk's SDK.
        value = AnglesOfRotation(from.slerp(share, layer.blend == Blend::kAdds ? from * turn : turn), value, axes);
      } else if (multiplies) {
        value = ShareOfScale(value, kept) * ShareOfScale(above, weight);
      } else {
        value = kept * value + weight * above;
      }
    }
  }
  return values;
}

}  // namespace driftless
