#include "formats/solved/tracks.h"

#include <boost/locale/encoding_utf.hpp>

#include "base/line_reader.h"

namespace driftless {

JointTrack TrackOf(const Clip& clip, int joint) {
  constexpr double kStillM = 1e-6;
  JointTrack track;
  bool moves = false;
  for (int frame = 0; frame < clip.frame_count(); ++frame) {
    Rigid3d pose = clip.GetJoint(frame, joint);
    if (frame > 0 && pose.rotation.dot(track.rotations.back()) < 0) pose.rotation.coeffs() *= -1;
    track.rotations.push_back(pose.rotation);
    track.translations.push_back(pose.translation);
    moves = moves || (pose.translation - track.translations.front()).norm() > kStillM;
  }
  if (!moves) track.translations.resize(1);
  return track;
}

std::string AsLabel(std::string_view name) {
  constexpr std::size_t kMostBytes = 200;
  return boost::locale::conv::utf_to_utf<char>(Printable(name.substr(0, kMostBytes)));
}

}  // namespace driftless
