#include "tests/drivers/suits/harness.h"

#include <algorithm>
#include <boost/locale/encoding_utf.hpp>
#include <numeric>

namespace driftless::harness {
namespace {

bool IsGoodName(const std::string& name) {
  return name.size() <= kLongestName && boost::locale::conv::utf_to_utf<char>(name) == name;
}

}  // namespace

void ExpectPromisesKept(const ActorPose& actor) {
  ASSERT_NE(actor.rig, nullptr);
  const std::vector<Joint>& joints = actor.rig->skeleton.joints;
  ASSERT_EQ(actor.pose.size(), joints.size());
  EXPECT_THAT(actor.rig->height_m, testing::AllOf(testing::Gt(0.3), testing::Lt(3)));
  EXPECT_TRUE(std::ranges::all_of(actor.pose, [](const Rigid3d& joint) {
    return std::abs(joint.rotation.norm() - 1) < 1e-6 && joint.translation.norm() <= kFarthestM;
  }));
  EXPECT_TRUE(IsGoodName(actor.name));
  EXPECT_TRUE(std::ranges::all_of(joints, IsGoodName, &Joint::name));
  EXPECT_LE(actor.face.size(), kMostBlendShapes);
  EXPECT_TRUE(std::ranges::all_of(actor.face, [](const BlendShape& shape) {
    return IsGoodName(shape.name) && shape.weight >= 0 && shape.weight <= 1;
  }));
  EXPECT_LE(actor.props.size(), kMostActorProps);
  EXPECT_TRUE(std::ranges::all_of(actor.props, [&](const Prop& prop) {
    const auto& [rotation, place] = prop.world_from_prop;
    return IsGoodName(prop.name) && std::ranges::count(actor.props, prop.name, &Prop::name) == 1 &&
           std::abs(rotation.norm() - 1) < 1e-6 && place.norm() <= kFarthestM;
  }));
  EXPECT_TRUE(std::isfinite(actor.stamp.value) && actor.status.covariance.allFinite());
}

std::string Dialect::Name() const {
  std::string name = std::string(protocol->name) + (IsTcp() ? "_tcp" : "_udp");
  for (const auto& [key, choice] : options.settings) name.append("_").append(choice);
  std::ranges::replace_if(name, [](unsigned char c) { return std::isalnum(c) == 0; }, '_');
  return name;
}

std::unique_ptr<PoseDecoder> Dialect::Decoder() const {
  CodecOptions own = options;
  std::erase_if(own.settings, [&](const auto& given) {
    return std::ranges::count(protocol->decoder_settings, given.first, &Setting::key) == 0;
  });
  return protocol->make_decoder(own);
}

Messages Dialect::Encode(const ActorPose& actor) const {
  const std::unique_ptr<PoseEncoder> encoder = protocol->make_encoder(options);
  Messages messages;
  encoder->Describe(actor, messages);
  encoder->Encode(actor, messages);
  return messages;
}

Decoded Dialect::Decode(const Messages& messages) const { return Feed(*Decoder(), messages); }

ActorPose Dialect::DecodeOne(const Messages& messages) const {
  const Decoded decoded = Decode(messages);
  if (decoded.poses.size() != 1 || !decoded.faults.empty()) {
    throw std::runtime_error(Name() + " gave " + std::to_string(decoded.poses.size()) + " poses and the faults " +
                             testing::PrintToString(decoded.faults));
  }
  return decoded.poses[0];
}

Dialect DialectOf(std::string_view protocol, const CodecOptions& options) { return {FindProtocol(protocol), options}; }

std::vector<Dialect> AllDialects() {
  std::vector<Dialect> all;
  for (const Protocol& protocol : AllProtocols()) {
    if (protocol.make_encoder == nullptr) continue;
    std::vector<Dialect> dialects = {{&protocol}};
    if (protocol.has_tcp) dialects.push_back({&protocol, {Transport::kTcp}});
    for (const Setting& setting : protocol.encoder_settings) {
      // These have their own tests, and would multiply the dialects.
      if (std::ranges::count(std::array{"segments", "bones", "presets", "preset_names", "camera"}, setting.key) > 0)
        continue;
      for (const Dialect& base : std::vector(dialects)) {
        for (std::size_t choice = 1; choice < setting.choices.size(); ++choice) {
          dialects.emplace_back(base).options.settings.emplace(setting.key, setting.choices[choice]);
        }
      }
    }
    all.insert(all.end(), dialects.begin(), dialects.end());
  }
  return all;
}

Decoded Feed(PoseDecoder& decoder, const Messages& messages) {
  Decoded decoded;
  for (const std::string& message : messages) {
    // A copy with no room to spare, so that AddressSanitizer sees a read past its end.
    const std::vector<char> exact(message.begin(), message.end());
    decoder.Decode({exact.data(), exact.size()}, decoded);
  }
  if (decoder.HoldsPose()) decoder.Flush(decoded);
  for (const ActorPose& actor : decoded.poses) ExpectPromisesKept(actor);
  EXPECT_TRUE(std::ranges::none_of(decoded.faults, &std::string::empty));
  return decoded;
}

std::string Join(const Messages& messages) { return std::accumulate(messages.begin(), messages.end(), std::string()); }

testing::Matcher<Rigid3d> IsAs(const Rigid3d& expected, bool is_placed) {
  if (is_placed) return IsPlacedAs(expected);
  const auto turn = [](const Rigid3d& joint) { return Rigid3d{joint.rotation}; };
  return testing::ResultOf(turn, IsPlacedAs(turn(expected)));
}

testing::Matcher<Rigid3d> IsAtCm(double x, double y, double z) {
  return testing::Field(&Rigid3d::translation, IsWithin(1e-4, Eigen::Vector3d(x / 100, y / 100, z / 100)));
}

}  // namespace driftless::harness
