#pragma once

#include "formats/takes/take_reader.h"
#include "simulation/replay/pose_source.h"

namespace driftless {

struct TakeSourceOptions {
  std::string recorded_name;  // Of the actor.
  bool plays_live = false;    // The poses that went out, instead of the suit's samples.
  int id = 0;
  std::string name;
  std::optional<double> rate_hz;  // By default as they were recorded.
  bool loops = false;
};

// Of the actors that have something to play, each once.
std::vector<std::string> PlayableNames(const TakeSummary& summary, bool plays_live);

// One actor of a take, at the take's times. Stamps are those times, and go on across loops.
class TakeSource : public PoseSource {
 public:
  TakeSource(std::shared_ptr<const TakeReader> take, TakeSourceOptions options);

  std::optional<TimedPose> Next() override;

 private:
  void Rewind();
  std::optional<TimedPose> NextRecorded();
  std::optional<TimedPose> NextResampled();

  std::shared_ptr<const TakeReader> take_;
  TakeSourceOptions options_;
  TakeCursor<LiveRecord> records_;
  Duration loop_start_{};
  std::optional<TimedPose> before_, after_;  // The next resampled pose.
  long next_sample_ = 0;
};

}  // namespace driftless
