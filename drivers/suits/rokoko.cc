// Rokoko Studio's custom streaming, JSON v3. See docs/suits.md.

#include "drivers/suits/rokoko.h"

#include <fmt/format.h>
#include <lz4frame.h>
#include <simdjson.h>

#include <charconv>

#include "base/line_reader.h"
#include "drivers/suits/checks.h"
#include "motion/rig/rig_keeper.h"

namespace driftless {
namespace rokoko {
namespace {

constexpr std::string_view kLz4Mark = "\x04\x22\x4D\x18";
constexpr std::size_t kDeepestNesting = 32;

// A value, or the reason why there is none, which further look-ups pass on.
using Json = simdjson::simdjson_result<simdjson::dom::element>;

// Empty if the value is missing or of another type.
template <typename T>
std::optional<T> As(const Json& json) {
  T value{};
  return json.get(value) == simdjson::SUCCESS ? std::optional(value) : std::nullopt;
}

class Unpacker {
 public:
  Unpacker() {
    LZ4F_dctx* context = nullptr;
    if (LZ4F_isError(LZ4F_createDecompressionContext(&context, LZ4F_VERSION)) != 0) throw std::bad_alloc();
    context_.reset(context);
  }

  // Valid until the next call.
  std::string_view Unpack(std::string_view frame) {
    text_.resize(kLargestUnpacked + 1);
    LZ4F_resetDecompressionContext(context_.get());
    std::size_t written = text_.size(), read = frame.size();
    const std::size_t wanted = LZ4F_decompress(context_.get(), text_.data(), &written, frame.data(), &read, nullptr);
    if (LZ4F_isError(wanted) != 0) throw InputError("the LZ4 frame is damaged");
    if (written > kLargestUnpacked) {
      throw InputError(fmt::format("the LZ4 frame unpacks to more than {} bytes", kLargestUnpacked));
    }
    if (wanted != 0) throw InputError("the LZ4 frame is cut short");
    return {text_.data(), written};
  }

 private:
  std::unique_ptr<LZ4F_dctx, decltype(&LZ4F_freeDecompressionContext)> context_{nullptr, LZ4F_freeDecompressionContext};
  std::string text_;
};

// Studio writes 3, 3.0 or "3,0", and claims 3 for two other formats.
simdjson::dom::array ActorsOf(const Json& document) {
  double version = std::floor(As<double>(document["version"]).value_or(0));
  if (const auto text = As<std::string_view>(document["version"])) {
    int leading = 0;
    std::from_chars(text->data(), text->data() + text->size(), leading);
    version = leading;
  }
  const auto actors = As<simdjson::dom::array>(document["scene"]["actors"]);
  if (!actors && As<simdjson::dom::array>(document["actors"])) {
    throw InputError("this is Rokoko's JSON v2, not JSON v3");
  }
  if (version != 0 && version != kVersion) {
    throw InputError(fmt::format("this is version {:g} of Rokoko's JSON, not JSON v3", version));
  }
  if (!actors) throw InputError("the JSON has no `scene.actors`");
  if (actors->size() == 0 && document["scene"]["newtons"].at(0).error() == simdjson::SUCCESS) {
    throw InputError("this is Rokoko's JSON v4, not JSON v3");
  }
  return *actors;
}

Rigid3d ReadJoint(const Json& joint, std::string_view key) {
  const auto read = [&](const Json& part, std::string_view axis) {
    const std::optional<double> value = As<double>(part[axis]);
    if (!value) throw InputError(fmt::format("the joint {} lacks a number of its position or rotation", key));
    return *value;
  };
  const Json p = joint["position"], q = joint["rotation"];
  return {CheckedRotation({read(q, "w"), read(q, "x"), read(q, "y"), read(q, "z")}),
          CheckedPosition({read(p, "x"), read(p, "y"), read(p, "z")})};
}

Pose ReadBody(const Json& body, const Layout& layout) {
  Pose pose(layout.rest.size());
  std::array<bool, 2> lacks_hand{};
  for (int joint = 0; joint < std::ssize(pose); ++joint) {
    const std::string_view key = layout.skeleton.joints[joint].name;
    const Rigid3d sent = ReadJoint(body[key], key);
    for (const int side : {0, 1}) {
      if (joint == layout.hands[side]) lacks_hand[side] = sent.rotation.vec().isZero(0);
    }
    pose[joint] = Mirrored({sent.rotation * layout.rest[joint].conjugate(), sent.translation});
  }
  MakeParentRelative(layout.skeleton, pose);
  for (const Rigid3d& joint : pose) CheckedPosition(joint.translation);
  // Studio sends the identity, which is far from the rest rotation, for a hand that it knows nothing of.
  for (const int side : {0, 1}) {
    if (lacks_hand[side]) pose[layout.hands[side]].rotation.setIdentity();
  }
  return pose;
}

std::vector<BlendShape> ReadFace(const Json& actor) {
  std::vector<BlendShape> face;
  const auto shapes = As<simdjson::dom::object>(actor["face"]);
  if (!shapes || !As<bool>(actor["meta"]["hasFace"]).value_or(true)) return face;
  for (const auto [name, value] : *shapes) {
    double weight = 0;
    if (name != "faceId" && value.get(weight) == simdjson::SUCCESS) AddBlendShape(name, weight / kFullWeight, face);
  }
  return face;
}

class Decoder : public PoseDecoder {
 public:
  Decoder() {
    if (parser_.allocate(0, kDeepestNesting) != simdjson::SUCCESS) throw std::bad_alloc();
  }

  void Decode(std::string_view bytes, Decoded& decoded) override {
    CatchFault(decoded, [&] {
      CheckMessageSize(bytes.size());
      const Json document = Parse(bytes.starts_with(kLz4Mark) ? unpacker_.Unpack(bytes) : bytes);
      const simdjson::dom::array actors = ActorsOf(document);
      if (actors.size() > kMostSenderActors) {
        throw InputError(fmt::format("the scene has more than {} actors", kMostSenderActors));
      }
      constexpr double kLatestS = 1e10;
      const std::optional<double> time_s = As<double>(document["scene"]["timestamp"]);
      SenderStamp stamp;
      if (time_s && std::abs(*time_s) < kLatestS) stamp = {SenderStamp::Unit::kSeconds, *time_s};
      std::vector<std::string> names;
      for (const Json actor : actors) {
        names.push_back(CheckedName(As<std::string_view>(actor["name"]).value_or("")));
        const Key key{names.back(), std::ranges::count(names, names.back())};
        CatchFault(decoded, [&] { TakeActor(actor, key, stamp, decoded); });
      }
    });
  }

 private:
  // A name is all that identifies an actor. Namesakes are told apart by their order.
  using Key = std::pair<std::string, int>;

  struct Actor {
    int id = 0;
    const Layout* layout = nullptr;
    std::optional<RigKeeper> keeper;
  };

  Json Parse(std::string_view text) {
    if (text.empty()) throw InputError("the message is empty");
    Json document = parser_.parse(text.data(), text.size());
    if (document.error() == simdjson::DEPTH_ERROR) {
      throw InputError(fmt::format("the JSON is nested more than {} deep", kDeepestNesting));
    }
    if (document.error() != simdjson::SUCCESS) throw InputError("the message is not valid JSON");
    return document;
  }

  void TakeActor(const Json& json, const Key& key, const SenderStamp& stamp, Decoded& decoded) {
    const Json meta = json["meta"], body = json["body"];
    if (!As<bool>(meta["hasBody"]).value_or(true) || !As<simdjson::dom::object>(body)) {
      notes_.Say(fmt::format("Rokoko Studio sends no body for {}, so this actor is passed over.", Quote(key.first)),
                 decoded);
      return;
    }
    // The fingers' keys are there even without gloves.
    const bool has_gloves = As<bool>(meta["hasGloves"]).value_or(false);
    const Layout& layout = LayoutWith(As<bool>(meta["hasLeftGlove"]).value_or(has_gloves),
                                      As<bool>(meta["hasRightGlove"]).value_or(has_gloves));
    ActorPose actor{.name = key.first, .pose = ReadBody(body, layout), .stamp = stamp, .face = ReadFace(json)};

    Actor& state = actors_[key];
    if (state.layout == nullptr) state.id = static_cast<int>(actor_count_++);
    if (state.layout != &layout) state.keeper.emplace(layout.skeleton);
    state.layout = &layout;
    actor.id = state.id;
    actor.rig = state.keeper->RigFor(actor.pose);
    decoded.poses.push_back(std::move(actor));
  }

  Unpacker unpacker_;
  simdjson::dom::parser parser_{kLargestUnpacked};
  ActorMap<Key, Actor> actors_;
  unsigned actor_count_ = 0;
  Notes notes_;
};

}  // namespace
}  // namespace rokoko

Protocol RokokoProtocol() {
  return {.name = "rokoko",
          .usual_port = 14043,
          .encoder_settings = {{"compression", {"none", "lz4"}}},
          .make_decoder = MakeCodec<PoseDecoder, rokoko::Decoder>,
          .make_encoder = rokoko::MakeEncoder};
}

}  // namespace driftless
