#include "tracking/fusion/suit_sample.h"

namespace driftless {

SuitSample SuitSampler::Sample(const Performance& performance, TimeOffset offset, int frame) {
  const Clip& clip = performance.suit().clip;
  const SuitTime time = clip.TimeOf(frame);
  performance.PoseAt(time, posed_);
  SuitSample sample{.time = offset.ToVideo(time),
                    .centre_in_suit = posed_.centre_in_suit,
                    .drop_m = posed_.Drop(),
                    .supports = posed_.supports};
  sample.support_velocities.fill(Eigen::Vector3d::Zero());
  if (frame == performance.suit().first_motion_frame) return sample;
  sample.dt_s = clip.frame_time_s();
  sample.begins_epoch = performance.epochs()[performance.EpochAt(time)].first_frame == frame;
  if (sample.begins_epoch) return sample;
  performance.PoseAt(clip.TimeOf(frame - 1), before_);
  sample.velocity = (posed_.centre_in_suit - before_.centre_in_suit) / sample.dt_s;
  for (int support = 0; support < kSupportCount; ++support) {
    sample.support_velocities[support] = (posed_.supports[support] - before_.supports[support]) / sample.dt_s;
  }
  return sample;
}

}  // namespace driftless
