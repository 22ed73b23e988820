#include "processing/report/stills.h"

#include <algorithm>

#include "drivers/cameras/image_writer.h"
#include "processing/overlay.h"

namespace driftless::report {
namespace {

constexpr int kStillsPerActor = 4;
constexpr int kLongestSidePx = 480;
constexpr double kMargin = 1.25;
constexpr double kLeastCropPx = 64;

std::vector<Still> ChooseStills(const ActorStory& story, double start_s, double end_s) {
  const auto is_filmed = [&](int at) {
    return story.records[at].video_time_s >= start_s && story.records[at].video_time_s <= end_s;
  };
  std::vector<Still> stills;
  const Stretch* worst = nullptr;
  for (const Stretch& stretch : story.stretches) {
    if (is_filmed(stretch.worst) && (worst == nullptr || stretch.severity > worst->severity)) worst = &stretch;
  }
  if (worst != nullptr) stills.push_back({worst->worst, true});

  std::vector<int> tracked;
  for (int at = 0; at < std::ssize(story.records); ++at) {
    if (is_filmed(at) && story.records[at].status.state == TrackingState::kTracking) tracked.push_back(at);
  }
  const std::size_t others = std::min(kStillsPerActor - stills.size(), tracked.size());
  for (std::size_t index = 0; index < others; ++index) {
    stills.push_back({tracked[(2 * index + 1) * tracked.size() / (2 * others)], false});
  }
  std::ranges::sort(stills, {}, &Still::record);
  return stills;
}

// A square around `actor`, as far as the picture allows.
FrameView Crop(FrameView picture, const Eigen::AlignedBox2d& actor) {
  const Eigen::Array2i whole(picture.size().width, picture.size().height);
  const Eigen::Array2d wanted = whole.cast<double>().min(std::max(kMargin * actor.sizes().maxCoeff(), kLeastCropPx));
  const Eigen::Array2d corner = (actor.center().array() - wanted / 2).min(whole.cast<double>() - wanted).max(0);
  const Eigen::Array2i size = wanted.cast<int>(), first = corner.cast<int>() / 2 * 2;
  for (int index = 0; index < 3; ++index) {
    PlaneView& plane = picture.planes[index];
    const int shift = index == 0 ? 0 : 1;
    plane.data = plane.row(first.y() >> shift) + (first.x() >> shift);
    plane.size = {(size.x() + shift) >> shift, (size.y() + shift) >> shift};
  }
  return picture;
}

std::string Encode(const FrameView& picture) {
  const auto [width, height] = picture.size();
  const int longest = std::max({width, height, kLongestSidePx});
  return JpegDataUrl(picture,
                     {std::max(1, width * kLongestSidePx / longest), std::max(1, height * kLongestSidePx / longest)});
}

std::vector<std::vector<Still>> TakeStillsOf(Footage& footage, int camera, std::span<const SolvedActor> actors,
                                             std::span<const ActorStory> stories, const BackendMaker& make_backend) {
  // A header may misstate the length, so what tracking has streamed counts first.
  const Duration length = footage.streamed() > Duration::zero() ? footage.streamed() : footage.nominal_duration();
  const double start_s = ToSeconds(footage.start().time_since_epoch() + footage.offset());
  std::vector<std::vector<Still>> stills;
  std::size_t missing = 0;
  for (const ActorStory& story : stories)
    missing += stills.emplace_back(ChooseStills(story, start_s, start_s + ToSeconds(length))).size();

  OutlinePainter painter(camera, actors, make_backend);
  const double half_frame_s = 0.5 / std::max(footage.nominal_frame_rate(), 1.0);
  footage.Stream("Drawing the report", [&](const FrameView& frame) {
    for (std::size_t index = 0; index < stories.size(); ++index) {
      for (Still& still : stills[index]) {
        const FrameRecord& record = stories[index].records[still.record];
        const bool is_due = ToSeconds(frame.time.time_since_epoch()) + half_frame_s >= record.video_time_s;
        if (!is_due || !still.data_url.empty()) continue;
        Frame picture(frame);
        const Eigen::AlignedBox2d outline = painter.Paint(picture)[index];
        // An actor who is not tracked may be anywhere.
        const bool is_located = record.status.state == TrackingState::kTracking && !outline.isEmpty();
        still.data_url = Encode(is_located ? Crop(picture.view(), outline) : picture.view());
        still.camera = camera;
        --missing;
      }
    }
    return missing > 0;
  });
  for (auto& taken : stills) std::erase_if(taken, [](const Still& still) { return still.data_url.empty(); });
  return stills;
}

}  // namespace

std::vector<std::vector<Still>> TakeStills(std::span<Footage* const> videos, std::span<const SolvedActor> actors,
                                           std::span<const ActorStory> stories, const BackendMaker& make_backend) {
  std::vector<std::vector<Still>> stills(stories.size());
  for (int camera = 0; camera < std::ssize(videos); ++camera) {
    auto taken = TakeStillsOf(*videos[camera], camera, actors, stories, make_backend);
    for (std::size_t index = 0; index < stills.size(); ++index)
      std::ranges::move(taken[index], std::back_inserter(stills[index]));
  }
  return stills;
}

}  // namespace driftless::report
