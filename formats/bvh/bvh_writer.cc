#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <iterator>
#include <ostream>
#include <stdexcept>

#include "base/line_reader.h"
#include "formats/bvh/bvh.h"
#include "formats/bvh/bvh_scanner.h"
#include "motion/skeleton.h"

namespace driftless {
namespace {

constexpr double kCentimetresPerMetre = 100;

// Where a written value comes from.
struct Column {
  std::size_t index;  // In a frame's values.
  double scale;
};

// True of every name that came from a BVH file.
bool HasReadableName(const Joint& joint) {
  using std::string_view_literals::operator""sv;
  const std::string& name = joint.name;
  return !name.empty() && Trim(name) == name && name.find_first_of("{\r\n\0"sv) == std::string::npos;
}

// Twelve digits keep all that exporters write, and hide the rounding of the way through metres.
void AppendNumber(double value, std::string& text) {
  if (!std::isfinite(value)) throw std::invalid_argument("A clip to be written holds NaN or infinity.");
  fmt::format_to(std::back_inserter(text), "{:.12g}", value + 0.0);  // The sum turns -0 into 0.
}

void AppendOffset(const Eigen::Vector3d& offset, std::string_view indent, std::string& text) {
  text += fmt::format("{}OFFSET", indent);
  for (const double coordinate : offset) AppendNumber(coordinate * kCentimetresPerMetre, text += ' ');
  text += '\n';
}

// BVH lists joints depth first, which a skeleton need not; `columns` gets the channels in the order written.
void AppendJoint(const Skeleton& skeleton, int index, const std::string& indent, std::string& text,
                 std::vector<Column>& columns) {
  const Joint& joint = skeleton.joints[index];
  const std::string inner = indent + '\t';
  text += fmt::format("{0}{1} {2}\n{0}{{\n", indent, index == 0 ? "ROOT" : "JOINT", joint.name);
  AppendOffset(joint.offset, inner, text);

  std::size_t next_value = 0;
  for (int earlier = 0; earlier < index; ++earlier) next_value += skeleton.joints[earlier].channels.size();
  text += fmt::format("{}CHANNELS {}", inner, joint.channels.size());
  for (const Channel channel : joint.channels) {
    text += fmt::format(" {}", kBvhChannelNames[static_cast<int>(channel)]);
    columns.push_back({next_value++, IsRotation(channel) ? 1 : kCentimetresPerMetre});
  }
  text += '\n';

  for (int child = index + 1; child < std::ssize(skeleton.joints); ++child) {
    if (skeleton.joints[child].parent == index) AppendJoint(skeleton, child, inner, text, columns);
  }
  if (joint.end_site) {
    text += fmt::format("{0}End Site\n{0}{{\n", inner);
    AppendOffset(*joint.end_site, inner + '\t', text);
    text += inner + "}\n";
  }
  text += indent + "}\n";
}

}  // namespace

void WriteBvh(const Clip& clip, std::ostream& text) {
  Skeleton skeleton = clip.skeleton();
  if (!std::ranges::all_of(skeleton.joints, HasReadableName)) MakeNamesWords(skeleton);
  std::string hierarchy;
  std::vector<Column> columns;
  AppendJoint(skeleton, 0, "", hierarchy, columns);
  text << fmt::format("HIERARCHY\n{}MOTION\nFrames: {}\nFrame Time: {:.12g}\n", hierarchy, clip.frame_count(),
                      clip.frame_time_s());

  std::string line;
  for (int frame = 0; frame < clip.frame_count(); ++frame) {
    const std::span<const double> values = clip.Values(frame);
    line.clear();
    for (const Column& column : columns) {
      AppendNumber(values[column.index] * column.scale, line);
      line += ' ';
    }
    line.back() = '\n';
    text << line;
  }
}

}  // namespace driftless
