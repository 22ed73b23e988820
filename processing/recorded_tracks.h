// What a suit's samples carry beside the pose, for each frame of the clip that they are resampled to. Samples come in
// order, with times that count from frame 0.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "motion/face_track.h"
#include "motion/rig/prop_tracks.h"

namespace driftless {

inline constexpr double kLongestBridgedS = 0.25;
inline constexpr std::size_t kMostFaceTracks = 256;

// How far a frame lies from the sample before it towards the next one: exactly 0 or 1 where it takes one as it is.
double ShareOfGap(double since_s, double gap_s, double frame_time_s);

// A shape that a face leaves out is at 0. Samples with no face are a gap, which is bridged or held as the pose's are.
// The face is at rest until shortly before its first sample.
class FaceResampler {
 public:
  FaceResampler(double frame_time_s, int frame_count) : frame_time_s_(frame_time_s), frame_count_(frame_count) {}

  void Add(double time_s, const std::vector<BlendShape>& face);
  // In the order in which they first came, and kMostFaceTracks at the most.
  std::vector<FaceTrack> Finish();
  bool lacks_shapes() const { return lacks_shapes_; }

 private:
  std::vector<float> WeightsOf(const std::vector<BlendShape>& face);

  double frame_time_s_;
  int frame_count_, next_frame_ = 0;
  std::vector<FaceTrack> tracks_;
  std::map<std::string, std::size_t> track_named_;
  std::optional<double> last_time_s_;
  std::vector<float> last_weights_;
  bool lacks_shapes_ = false;
};

// A prop keeps its last grip while it is missing, and has its first one before it comes.
class PropResampler {
 public:
  PropResampler(double frame_time_s, int frame_count) : frame_time_s_(frame_time_s), frame_count_(frame_count) {}

  void Add(double time_s, const ActorPose& sample);
  // In the order in which they first came, and kMostActorProps at the most. The samples were on the axes of `rig`,
  // and have become `suit`.
  std::vector<PropTrack> Finish(const Rig& rig, const SuitRecording& suit);
  bool lacks_props() const { return lacks_props_; }

 private:
  struct Last {
    double time_s = 0;
    Grip grip;
  };

  double frame_time_s_;
  int frame_count_;
  std::vector<PropTrack> tracks_;
  std::vector<Last> last_;  // For each.
  bool lacks_props_ = false;
};

// A frame has its sample's label, even if that jumps. One without counts on from the last, or back from the first.
class TimeCodeResampler {
 public:
  TimeCodeResampler(double frame_time_s, int frame_count) : frame_time_s_(frame_time_s), frame_count_(frame_count) {}

  void Add(double time_s, const std::optional<TimeCode>& code);
  // Empty if no sample had a label.
  std::vector<TimeCode> Finish();

 private:
  void CountUpTo(int end_frame);

  double frame_time_s_;
  int frame_count_;
  std::vector<TimeCode> codes_;
  std::optional<TimeCode> last_;
  double last_began_s_ = 0;  // A suit may be faster than its time code, and repeat each label.
};

}  // namespace driftless
