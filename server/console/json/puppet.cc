#include "server/console/json/puppet.h"

namespace driftless::console {

void AppendTransform(const Rigid3d& transform, std::vector<float>& numbers) {
  numbers.insert(numbers.end(), transform.translation.begin(), transform.translation.end());
  numbers.insert(numbers.end(), transform.rotation.coeffs().begin(), transform.rotation.coeffs().end());
}

Json Puppet::Mesh() const {
  std::vector<double> positions, weights;
  std::vector<int> bones, triangles;
  for (const BodyVertex& vertex : body_.vertices()) {
    for (const double value : vertex.rest) positions.push_back(Rounded(value, 4));
    bones.insert(bones.end(), std::begin(vertex.bones), std::end(vertex.bones));
    weights.push_back(Rounded(vertex.first_weight, 3));
  }
  for (const Triangle& triangle : body_.triangles())
    triangles.insert(triangles.end(), triangle.begin(), triangle.end());
  return {{"bone_count", body_.bone_count()},
          {"positions", positions},
          {"triangles", triangles},
          {"bones", bones},
          {"weights", weights}};
}

void Puppet::AppendBones(const Pose& pose, std::vector<float>& numbers) const {
  PosedBody posed{pose};
  body_.Apply(posed);
  for (const Rigid3d& bone : posed.body_from_rest)
    AppendTransform({bone.rotation, bone.translation + posed.centre_in_suit}, numbers);
}

std::optional<Puppet> PuppetFor(const Rig& rig) try {
  return Puppet(Body(AsRecording(rig)));
} catch (const std::invalid_argument&) {
  return std::nullopt;
}

}  // namespace driftless::console
