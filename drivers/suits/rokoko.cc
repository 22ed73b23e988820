// Rokoko Studio's custom streaming, JSON v3. See docs/reference/suits.md.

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
constexpr int kDeepestNesting = 32;

// May be absent, so that look-ups can be chained.
using Json = simdjson::simdjson_result<simdjson::dom::element>;

Json Member(const Json& object, std::string_view key) { return object[key]; }

bool FlagOr(const Json& flag, bool usual) { return flag.is_bool() ? flag.get_bool().value() : usual; }

std::string NameOf(const Json& owner) {
  const Json name = Member(owner, "name");
  return name.is_string() ? CheckedName(name.get_string().value()) : "";
}

// The usual parser would take longer over an actor's 8 kB than all else on a pose's way.
class Parser {
 public:
  Parser() {
    if (parser_.allocate(0, kDeepestNesting + 1) != simdjson::SUCCESS) throw std::bad_alloc();
  }

  // Valid until the next call.
  Json Parse(std::string_view text) {
    const Json document = parser_.parse(text.data(), text.size());
    if (document.error() == simdjson::DEPTH_ERROR)
      throw InputError(fmt::format("the message is nested more than {} deep", kDeepestNesting));
    if (document.error() != simdjson::SUCCESS) throw InputError("the message is not valid JSON");
    return document;
  }

 private:
  simdjson::dom::parser parser_;
};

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
  const Json claimed = Member(document, "version");
  double version = claimed.is_number() ? std::floor(claimed.get_double().value()) : 0;
  if (std::string_view text; claimed.get(text) == simdjson::SUCCESS) {
    int leading = 0;
    std::from_chars(text.data(), text.data() + text.size(), leading);
    version = leading;
  }
  const Json scene = Member(document, "scene");
  const Json actors = Member(scene, "actors"), newtons = Member(scene, "newtons");
  if (!actors.is_array() && Member(document, "actors").is_array()) {
    throw InputError("this is Rokoko's JSON v2, not JSON v3");
  }
  if (version != 0 && version != kVersion) {
    throw InputError(fmt::format("this is version {:g} of Rokoko's JSON, not JSON v3", version));
  }
  if (!actors.is_array()) throw InputError("the JSON has no `scene.actors`");
  if (actors.at(0).error() != simdjson::SUCCESS && newtons.at(0).error() == simdjson::SUCCESS) {
    throw InputError("this is Rokoko's JSON v4, not JSON v3");
  }
  return actors.get_array().value();
}

Rigid3d ReadJoint(const Json& joint, std::string_view key) {
  const auto read = [&](const Json& part, std::string_view axis) {
    const Json value = Member(part, axis);
    if (!value.is_number())
      throw InputError(fmt::format("the joint {} lacks a number of its position or rotation", key));
    return value.get_double().value();
  };
  const Json p = Member(joint, "position"), q = Member(joint, "rotation");
  return {CheckedRotation({read(q, "w"), read(q, "x"), read(q, "y"), read(q, "z")}),
          CheckedPosition({read(p, "x"), read(p, "y"), read(p, "z")})};
}

Pose ReadBody(const Json& body, const Layout& layout) {
  Pose pose(layout.rest.size());
  std::array<bool, 2> lacks_hand{};
  for (int joint = 0; joint < std::ssize(pose); ++joint) {
    const std::string_view key = layout.skeleton.joints[joint].name;
    const Rigid3d sent = ReadJoint(Member(body, key), key);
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

// Turns the fingers of `pose`. What Studio sends for the other joints of gloves alone is not read.
void ReadGloves(const Json& body, const Layout& layout, const std::array<bool, 2>& gloves, Pose& pose) {
  const auto rotation_of = [&](int joint) {
    const std::string_view key = layout.skeleton.joints[joint].name;
    return Mirrored({ReadJoint(Member(body, key), key).rotation * layout.rest[joint].conjugate()}).rotation;
  };
  for (const int side : {0, 1}) {
    for (int joint = layout.hands[side] + 1; gloves[side] && joint <= layout.hands[side] + kGloveJoints; ++joint)
      pose[joint].rotation = rotation_of(layout.skeleton.joints[joint].parent).conjugate() * rotation_of(joint);
  }
}

std::vector<BlendShape> ReadFace(const Json& actor) {
  std::vector<BlendShape> face;
  const Json shapes = Member(actor, "face");
  if (!shapes.is_object() || !FlagOr(Member(Member(actor, "meta"), "hasFace"), true)) return face;
  for (const auto& [name, weight] : simdjson::dom::object(shapes.value_unsafe())) {
    if (name != "faceId" && weight.is_number()) AddBlendShape(name, weight.get_double().value() / kFullWeight, face);
  }
  return face;
}

class Decoder : public PoseDecoder {
 public:
  explicit Decoder(const CodecOptions& options) : joins_(options.joins) {}

  void Decode(std::string_view bytes, Decoded& decoded) override {
    CatchFault(decoded, [&] {
      CheckMessageSize(bytes.size());
      const std::string_view text = bytes.starts_with(kLz4Mark) ? unpacker_.Unpack(bytes) : bytes;
      if (text.empty()) throw InputError("the message is empty");
      const Json document = parser_.Parse(text);
      const simdjson::dom::array actors = ActorsOf(document);
      if (actors.size() > kMostSenderActors) {
        throw InputError(fmt::format("the scene has more than {} actors", kMostSenderActors));
      }
      constexpr double kLatestS = 1e10;
      const Json time_s = Member(Member(document, "scene"), "timestamp");
      SenderStamp stamp;
      if (time_s.is_number() && std::abs(time_s.get_double().value()) < kLatestS)
        stamp = {SenderStamp::Unit::kSeconds, time_s.get_double().value()};
      const std::size_t first = decoded.poses.size();
      std::vector<std::string> names;
      for (std::size_t index = 0; index < actors.size(); ++index) {
        const Json actor = actors.at(index);
        names.push_back(NameOf(actor));
        const Key key{names.back(), std::ranges::count(names, names.back())};
        CatchFault(decoded, [&] { TakeActor(actor, key, stamp, decoded); });
      }
      if (!joins_) owners_.Give(ReadProps(Member(document, "scene"), decoded), std::span(decoded.poses).subspan(first));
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

  std::vector<Prop> ReadProps(const Json& scene, Decoded& decoded) {
    std::vector<Prop> props;
    const Json list = Member(scene, "props");
    // One more than the limit draws the note.
    for (std::size_t index = 0; index <= kMostActorProps && list.at(index).error() == simdjson::SUCCESS; ++index) {
      const std::string name = NameOf(list.at(index));
      TryProp(notes_, decoded, [&] { AddProp(name, Mirrored(ReadJoint(list.at(index), Quote(name))), props); });
    }
    return props;
  }

  void TakeActor(const Json& json, const Key& key, const SenderStamp& stamp, Decoded& decoded) {
    const Json meta = Member(json, "meta"), body = Member(json, "body");
    if (!joins_ && (!FlagOr(Member(meta, "hasBody"), true) || !body.is_object())) {
      notes_.Say(fmt::format("Rokoko Studio sends no body for {}, so this actor is passed over; to give their face or "
                             "gloves to another, stream to a [[suit]] that has joins = \"NAME\".",
                             Quote(key.first)),
                 decoded);
      return;
    }
    // The fingers' keys are there even without gloves.
    const bool has_gloves = FlagOr(Member(meta, "hasGloves"), false);
    const std::array gloves = {body.is_object() && FlagOr(Member(meta, "hasLeftGlove"), has_gloves),
                               body.is_object() && FlagOr(Member(meta, "hasRightGlove"), has_gloves)};
    const Layout& layout = LayoutWith(gloves[0], gloves[1]);
    ActorPose actor{.name = key.first,
                    .pose = joins_ ? ZeroPose(layout.skeleton) : ReadBody(body, layout),
                    .stamp = stamp,
                    .face = ReadFace(json)};
    if (joins_) ReadGloves(body, layout, gloves, actor.pose);

    Actor& state = actors_[key];
    if (state.layout == nullptr) state.id = static_cast<int>(actor_count_++);
    if (state.layout != &layout) state.keeper.emplace(layout.skeleton);
    state.layout = &layout;
    actor.id = state.id;
    actor.rig = state.keeper->RigFor(actor.pose);
    decoded.poses.push_back(std::move(actor));
  }

  bool joins_;
  Unpacker unpacker_;
  Parser parser_;
  ActorMap<Key, Actor> actors_;
  unsigned actor_count_ = 0;
  PropOwners owners_;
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
