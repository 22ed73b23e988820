#pragma once

// A protocol's codecs turn bytes into poses and back. They have no socket, clock or log.

#include <map>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "formats/poses/pose_checks.h"
#include "motion/rig/actor_pose.h"

namespace driftless {

enum class Transport { kUdp, kTcp };

// Limits of every decoder.
inline constexpr std::size_t kLargestMessage = 65535;       // Bytes on the wire,
inline constexpr std::size_t kLargestUnpacked = 256 << 10;  // and after decompression.
inline constexpr std::size_t kMostSenderActors = 16;        // Remembered of one sender. The stalest gives way.

// A choice that the stream does not tell, or that a receiver needs.
struct Setting {
  std::string_view key;                   // In snake case.
  std::vector<std::string_view> choices;  // In lower case. The first is the default. With none, the value is a file.
};

struct CodecOptions {
  Transport transport = Transport::kUdp;
  std::map<std::string, std::string, std::less<>> settings;  // Those that were given, with valid choices.
  std::optional<double> height_m;                            // Of the actor, for a stream without true bone lengths.
  bool joins = false;  // Only the face and the fingers are wanted, so a pose needs no body, nor even a rig.

  bool Is(std::string_view key, std::string_view choice) const {
    const auto found = settings.find(key);
    return found != settings.end() && found->second == choice;
  }
};

struct Decoded {
  std::vector<ActorPose> poses;
  std::vector<std::string> faults;  // A clause for each message that was refused: "a bone's position is not finite".
  std::vector<std::string> notes;   // Sentences for the operator, each said once: a skeleton that had to be assumed.
};

// Reads what one sender sends. It never throws, and its memory is bounded.
class PoseDecoder {
 public:
  virtual ~PoseDecoder() = default;

  // Takes one datagram, or the next bytes of a connection, and appends to `decoded`.
  virtual void Decode(std::string_view bytes, Decoded& decoded) = 0;
  // Where nothing marks the end of a pose: whether part of one is held, which Flush() ends after a short silence.
  virtual bool HoldsPose() const { return false; }
  virtual void Flush(Decoded& /*decoded*/) {}
};

// Datagrams, or framed pieces of a TCP stream.
using Messages = std::vector<std::string>;

// The first camera, once it has a place. It looks along its -Z, with Y up.
struct ShownCamera {
  Rigid3d stage_from_camera;
  double vertical_view_rad = 0;
};

// Writes any number of actors for one destination. It keeps what it needs for each id.
class PoseEncoder {
 public:
  virtual ~PoseEncoder() = default;

  // Appends what a receiver must know before this actor's poses, such as the name and the skeleton.
  virtual void Describe(const ActorPose& /*actor*/, Messages& /*messages*/) {}
  virtual void Encode(const ActorPose& actor, Messages& messages) = 0;
  // For the poses that follow, where the protocol has room for it.
  virtual void SetCamera(const std::optional<ShownCamera>& /*camera*/) {}
  // What of this pose the protocol cannot carry, as noun phrases: "the face", "the joints torso_2 and neck_2".
  virtual std::vector<std::string> Dropped(const ActorPose& actor) = 0;
};

struct Protocol {
  std::string_view name;
  std::string_view output_name;  // Empty if only `replay` sends it.
  int usual_port = 0;
  std::vector<int> other_ports;  // That its vendor also uses.
  bool has_tcp = false;
  bool has_one_actor = false;  // To a port.
  std::vector<Setting> decoder_settings, encoder_settings;
  std::unique_ptr<PoseDecoder> (*make_decoder)(const CodecOptions&) = nullptr;
  // May be null. Throws InputError if a file in the settings is bad.
  std::unique_ptr<PoseEncoder> (*make_encoder)(const CodecOptions&) = nullptr;
};

// For make_decoder and make_encoder: MakeCodec<PoseDecoder, MyDecoder>.
template <typename Interface, typename Codec>
std::unique_ptr<Interface> MakeCodec(const CodecOptions& options) {
  if constexpr (std::is_constructible_v<Codec, const CodecOptions&>) {
    return std::make_unique<Codec>(options);
  } else {
    return std::make_unique<Codec>();
  }
}

std::span<const Protocol> AllProtocols();
// By its name or its output name, in any letter case. Null if there is none.
const Protocol* FindProtocol(std::string_view name);

}  // namespace driftless
