#include "formats/tables/csv_export.h"

#include <fmt/format.h>

#include <iterator>
#include <ostream>

#include "formats/solved/frame_record.h"
#include "formats/solved/tracks.h"
#include "motion/skeleton.h"

namespace driftless {
namespace {

// Puts an apostrophe before what would begin a formula. That may also follow a separator within the name, as a
// spreadsheet that splits at semicolons does not see our quotes.
std::string WithoutFormulas(std::string_view name) {
  std::string text;
  bool may_begin_cell = true;
  for (const char letter : name) {
    if (may_begin_cell && std::string_view("=+-@").find(letter) != std::string_view::npos) text += '\'';
    may_begin_cell = letter == ',' || letter == ';' || (may_begin_cell && (letter == ' ' || letter == '"'));
    text += letter;
  }
  return text;
}

std::string AsCsvCell(const std::string& text) {
  if (text.find_first_of(",;\"") == std::string::npos) return text;
  std::string cell = "\"";
  for (const char letter : text) cell.append(letter == '"' ? 2 : 1, letter);
  return cell + '"';
}

std::string JointCsvHeader(Skeleton skeleton) {
  for (Joint& joint : skeleton.joints) joint.name = WithoutFormulas(AsLabel(joint.name));
  MakeNamesUnique(skeleton);
  std::string header = "frame,time_s,video_time_s,state,agreement,radius95_m,left_foot,right_foot,left_hand,right_hand";
  for (const Joint& joint : skeleton.joints) {
    for (const char* suffix : {".x_m", ".y_m", ".z_m", ".qx", ".qy", ".qz", ".qw"}) {
      header += ',' + AsCsvCell(joint.name + suffix);
    }
  }
  return header + '\n';
}

std::string FrameCells(const SolvedActor& actor, int frame) {
  const FrameRecord record = RecordOf(actor, frame);
  const bool is_rest = frame < actor.performance->suit().first_motion_frame;
  const Contacts& contacts = record.status.contacts;
  return fmt::format("{},{:.6f},{:.6f},{},{:.3f},{},{:d},{:d},{:d},{:d}", frame, record.time_s, record.video_time_s,
                     is_rest ? "rest" : StateName(record.status.state), record.status.agreement,
                     std::isnan(record.radius95_m) ? "" : fmt::format("{:.4f}", record.radius95_m), contacts.left_foot,
                     contacts.right_foot, contacts.left_hand, contacts.right_hand);
}

}  // namespace

void WriteJointCsv(const SolvedActor& actor, std::ostream& csv) {
  const Skeleton& skeleton = actor.clip.skeleton();
  csv << JointCsvHeader(skeleton);
  Pose pose;
  std::vector<Rigid3d> stage_from_joint(skeleton.joints.size());
  std::vector<Eigen::Quaterniond> rotations(skeleton.joints.size(), Eigen::Quaterniond::Identity());
  for (int frame = 0; frame < actor.clip.frame_count(); ++frame) {
    actor.clip.GetPose(frame, pose);
    ComputeWorldPoses(skeleton, pose, stage_from_joint);
    std::string row = FrameCells(actor, frame);
    for (std::size_t joint = 0; joint < pose.size(); ++joint) {
      const auto& [rotation, position] = stage_from_joint[joint];
      Eigen::Quaterniond& written = rotations[joint];
      written.coeffs() = (rotation.dot(written) < 0 ? -1.0 : 1.0) * rotation.coeffs();
      fmt::format_to(std::back_inserter(row), ",{:.5f},{:.5f},{:.5f},{:.6f},{:.6f},{:.6f},{:.6f}", position.x(),
                     position.y(), position.z(), written.x(), written.y(), written.z(), written.w());
    }
    csv << row << '\n';
  }
}

}  // namespace driftless
