#pragma once

#include <string>
#include <vector>

#include "drivers/suits/protocol.h"
#include "tests/motion/rig/sample_rigs.h"

namespace driftless::harness {

// A protocol with a transport and a choice for each of its encoder's settings.
struct Dialect {
  const Protocol* protocol = nullptr;
  CodecOptions options;

  std::string Name() const;
  bool IsTcp() const { return options.transport == Transport::kTcp; }
  // These imitate senders that leave out the bone lengths, and the second the hips' place too.
  bool HasLengths() const { return !options.Is("displacement", "off") && HasRoot(); }
  bool HasRoot() const { return !options.Is("style", "slimevr"); }
  std::unique_ptr<PoseDecoder> Decoder() const;
  // The description, and then the pose.
  Messages Encode(const ActorPose& actor) const;
  // With a fresh decoder. Each of these also checks the decoder's promises.
  Decoded Decode(const Messages& messages) const;
  ActorPose DecodeOne(const Messages& messages) const;  // Throws unless there is just one pose, and no fault.
};

Dialect DialectOf(std::string_view protocol, const CodecOptions& options = {});
std::vector<Dialect> AllDialects();
inline void PrintTo(const Dialect& dialect, std::ostream* out) { *out << dialect.Name(); }

void ExpectPromisesKept(const ActorPose& actor);
Decoded Feed(PoseDecoder& decoder, const Messages& messages);
std::string Join(const Messages& messages);

// Its rotation, and its position too if `is_placed`.
testing::Matcher<Rigid3d> IsAs(const Rigid3d& expected, bool is_placed);
// To the two decimals in which the captures' values are known.
testing::Matcher<Rigid3d> IsAtCm(double x, double y, double z);

}  // namespace driftless::harness
