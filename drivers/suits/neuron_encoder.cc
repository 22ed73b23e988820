#include <fmt/format.h>

#include "base/bytes.h"
#include "base/controls.h"
#include "base/line_reader.h"
#include "drivers/suits/checks.h"
#include "drivers/suits/layout.h"
#include "drivers/suits/neuron.h"
#include "motion/euler.h"

namespace driftless::neuron {
namespace {

class Encoder : public PoseEncoder {
 public:
  explicit Encoder(const CodecOptions& options)
      : is_string_(options.Is("format", "string")),
        is_studio_(options.Is("skeleton", "studio")),
        has_displacement_(!options.Is("displacement", "off")),
        mappers_(LayoutOf(is_studio_ ? Variant::kStudio : Variant::kLegacy)) {}

  void Encode(const ActorPose& actor, Messages& messages) override {
    std::vector<double> values;
    for (const Rigid3d& bone : mappers_.Map(actor).parent_from_joint()) {
      if (has_displacement_ || values.empty()) {
        for (int axis = 0; axis < 3; ++axis) values.push_back(bone.translation[axis] / kCentimetreM);
      }
      for (const double degrees : ToEulerAngles(bone.rotation, {3, {1, 0, 2}}).degrees) values.push_back(degrees);
    }
    messages.push_back(is_string_ ? StringFrame(actor, values) : BinaryFrame(actor, values));
  }

  std::vector<std::string> Dropped(const ActorPose& actor) override {
    std::vector<std::string> dropped = mappers_.DroppedJoints(actor);
    if (!has_displacement_) dropped.emplace_back("the bone lengths");
    if (actor.time_code) dropped.emplace_back("the time code");
    if (!actor.face.empty()) dropped.emplace_back("the face");
    if (!actor.props.empty()) dropped.emplace_back("the props");
    return dropped;
  }

 private:
  static std::string StringFrame(const ActorPose& actor, const std::vector<double>& values) {
    std::string name = WithoutControls(std::string(Trim(CheckedName(actor.name))));
    std::ranges::replace(name, kStringEnd[0], '/');
    if (name.empty()) name = fmt::format("Char{:02}", actor.id);  // The format needs one.
    return fmt::format("{} {} {:.4f} {}", actor.id, name, fmt::join(values, " "), kStringEnd);
  }

  std::string BinaryFrame(const ActorPose& actor, const std::vector<double>& values) {
    std::string frame;
    LittleEndianWriter writer(frame);
    writer.Append(kStartMark);
    writer.Write<std::uint32_t>(is_studio_ ? 0x01010001 : 0x01010000);
    writer.Write<std::uint16_t>(values.size());
    writer.Write<std::uint8_t>(has_displacement_);
    writer.Write<std::uint8_t>(0);  // No reference.
    writer.Write<std::uint32_t>(actor.id);
    const std::string name = CheckedName(actor.name.substr(0, kNameBytes - 1));
    writer.Append(name);
    writer.AppendZeros(kNameBytes - name.size());
    writer.Write<std::uint32_t>(frame_counts_[actor.id]++);
    writer.AppendZeros(kHeaderBytes - kEndMark.size() - writer.size());
    writer.Append(kEndMark);
    for (const double value : values) writer.Write<float>(value);
    return frame;
  }

  bool is_string_, is_studio_, has_displacement_;
  LayoutMappers mappers_;
  std::map<int, std::uint32_t> frame_counts_;
};

}  // namespace

std::unique_ptr<PoseEncoder> MakeEncoder(const CodecOptions& options) { return std::make_unique<Encoder>(options); }

}  // namespace driftless::neuron
