#include "formats/tables/csv_export.h"

#include <fmt/format.h>

#include <iterator>
#include <ostream>
#include <set>

#include "formats/solved/frame_record.h"
#include "formats/solved/label.h"
#include "formats/tables/csv_cells.h"
#include "motion/skeleton.h"

namespace driftless {
namespace {

std::string JointCsvHeader(const SolvedActor& actor, Skeleton skeleton) {
  for (Joint& joint : skeleton.joints) joint.name = WithoutFormulas(AsLabel(joint.name));
  MakeNamesUnique(skeleton);
  std::string header = "frame,time_s,video_time_s,state,agreement,radius95_m,left_foot,right_foot,left_hand,right_hand";
  std::set<std::string> taken;
  const auto add = [&](std::string heading, std::size_t index) {
    while (!taken.insert(heading).second) heading += fmt::format("_{}", index);
    header += ',' + AsCsvCell(heading);
  };
  for (std::size_t joint = 0; joint < skeleton.joints.size(); ++joint) {
    for (const char* suffix : {".x_m", ".y_m", ".z_m", ".qx", ".qy", ".qz", ".qw"}) {
      add(skeleton.joints[joint].name + suffix, joint);
    }
  }
  header += TimeCodeHeading(actor);
  for (std::size_t shape = 0; shape < actor.face.size(); ++shape) {
    add(WithoutFormulas("face." + AsLabel(actor.face[shape].name)), shape);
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

void WriteJointCsv(const SolvedActor& actor, const Clip& clip, std::ostream& csv) {
  const Skeleton& skeleton = clip.skeleton();
  csv << JointCsvHeader(actor, skeleton);
  Pose pose;
  std::vector<Rigid3d> stage_from_joint(skeleton.joints.size());
  std::vector<Eigen::Quaterniond> rotations(skeleton.joints.size(), Eigen::Quaterniond::Identity());
  for (int frame = 0; frame < clip.frame_count(); ++frame) {
    clip.GetPose(frame, pose);
    ComputeWorldPoses(skeleton, pose, stage_from_joint);
    std::string row = FrameCells(actor, frame);
    for (std::size_t joint = 0; joint < pose.size(); ++joint) {
      const auto& [rotation, position] = stage_from_joint[joint];
      Eigen::Quaterniond& written = rotations[joint];
      written.coeffs() = (rotation.dot(written) < 0 ? -1.0 : 1.0) * rotation.coeffs();
      fmt::format_to(std::back_inserter(row), ",{:.5f},{:.5f},{:.5f},{:.6f},{:.6f},{:.6f},{:.6f}", position.x(),
                     position.y(), position.z(), written.x(), written.y(), written.z(), written.w());
    }
    row += TimeCodeCell(actor, frame);
    for (const FaceTrack& shape : actor.face)
      fmt::format_to(std::back_inserter(row), ",{:.4f}", shape.weights.at(frame));
    csv << row << '\n';
  }
}

}  // namespace driftless
