#pragma once

#include <span>

#include "processing/footage_source.h"
#include "tracking/chamfer/backend_choice.h"
#include "tracking/self_calibration/room_fit.h"

namespace driftless {

// What the passes over a video have shown.
struct FootageFacts {
  Duration offset{}, streamed{};
  int damaged_packets = 0;
  bool ends_early = false;
};

// A video with what is known of its camera, to be streamed as often as needed.
class Footage {
 public:
  enum class Frames { kToTrack, kAll };

  // Throws InputError if the video or the background is bad, or the calibration is for pictures of another shape.
  Footage(FootageSource source, ProgressCallback on_progress);

  const std::filesystem::path& path() const { return source_.path; }
  VideoTime start() const { return source_.start; }
  const Camera& camera() const { return camera_; }  // As given or guessed, at the video's resolution.
  const std::optional<Calibration>& calibration() const { return source_.calibration; }
  const std::string& calibration_name() const { return source_.calibration_name; }
  const std::optional<LensGuess>& guess() const { return guess_; }  // If the camera's pose is not given.
  const std::optional<Frame>& background() const { return background_; }
  PictureFormat format() const { return format_; }
  Duration nominal_duration() const { return nominal_duration_; }  // From the start.
  double nominal_frame_rate() const { return nominal_frame_rate_; }

  // What streaming has shown so far.
  Duration streamed() const { return facts_.streamed; }  // From the start.
  int damaged_packets() const { return facts_.damaged_packets; }
  bool ends_early() const { return facts_.ends_early; }  // Well before the file says it does.
  const FootageFacts& facts() const { return facts_; }
  void Recall(const FootageFacts& facts) { facts_ = facts; }

  // The first video's time at this one's zero. It is added to the times of frames.
  Duration offset() const { return facts_.offset; }
  void SetOffset(Duration offset) { facts_.offset = offset; }

  // Has passes to track decode on the backend's GPU, if it has one that passes a trial. The CPU takes over if need be.
  void OfferToGpu(const BackendChoice& backend);
  // Where they do, and why. Empty without a GPU.
  const std::string& decoding() const { return decoding_; }

  // Has the next pass run this ahead of the frames, on the reader's thread.
  void Follow(CameraFollower follower) { follower_ = std::move(follower); }
  const Followed& followed() const { return followed_; }  // Of the frame that such a pass is handing over.

  // Hands over the frames to track in order, with the camera's mirror undone, until `take` returns false.
  void Stream(std::string_view task, const std::function<bool(const FrameView&)>& take);
  // The same for several videos at once. Each ends when `take` returns false for its index.
  static void StreamTogether(std::span<Footage* const> videos, std::string_view task, Frames frames,
                             const std::function<bool(int, const FrameView&)>& take);
  // Likewise from a time on, mostly without decoding what is before. It is no pass, and reports no progress.
  void Excerpt(VideoTime from, const std::function<bool(const FrameView&)>& take) const;
  void ReportProgress(std::string_view task, double done) const { on_progress_(task, done); }

 private:
  class Pass;

  FootageSource source_;
  ProgressCallback on_progress_;
  std::unique_ptr<VideoReader> unread_;  // That which told the format, if it serves for the first pass.
  std::function<std::shared_ptr<PictureStore>()> make_store_;
  std::string decoding_;
  Camera camera_;
  std::optional<LensGuess> guess_;
  std::optional<Frame> background_;
  std::optional<CameraFollower> follower_;
  Followed followed_;
  PictureFormat format_;
  Duration nominal_duration_;
  double nominal_frame_rate_;
  FootageFacts facts_;
};

}  // namespace driftless
