#include "tracking/search/shape_index.h"

#include <algorithm>

namespace driftless {
namespace {

constexpr Duration kIndexInterval = std::chrono::milliseconds(190);

// A long take is looked up by a few excerpts: that bounds the work, and neither heading nor clock drifts within one.
constexpr Duration kExcerpt = std::chrono::seconds(12);
constexpr int kMostExcerpts = 3;

constexpr std::size_t kMostPlaces = 5;
constexpr float kLeastShareOfVotes = 0.6F;  // Of the best place's, to be worth fitting.
constexpr Duration kPlaceSlack = std::chrono::milliseconds(400);
constexpr double kMostClockDrift = 0.002;
// A moment's overlap fits anything. Of a shorter take, half is enough.
constexpr Duration kLeastOverlap = std::chrono::seconds(5);

struct VotedPlace {
  OffsetRange range;
  float votes;
};

std::vector<SuitSpan> Excerpts(const Performance& performance) {
  const Duration length = performance.end() - performance.start();
  const int count = std::clamp(static_cast<int>(length / kExcerpt), 1, kMostExcerpts);
  const Duration half = std::min(length / count, kExcerpt) / 2;
  std::vector<SuitSpan> excerpts;
  for (int index = 0; index < count; ++index) {
    const SuitTime middle = performance.start() + length * (2 * index + 1) / (2 * count);
    excerpts.push_back({middle - half, middle + half});
  }
  return excerpts;
}

}  // namespace

void ShapeIndex::Add(VideoTime time, std::vector<Blob> blobs) {
  next_ = time + kIndexInterval;
  if (blobs.empty()) return;
  for (Blob& blob : blobs) blob.surroundings = {};
  blobs.shrink_to_fit();
  key_frames_.push_back({time, std::move(blobs)});
}

std::vector<OffsetRange> ShapeIndex::ProposePlaces(const Performance& performance) const {
  const Duration least_overlap = std::min(kLeastOverlap, (performance.end() - performance.start()) / 2);
  std::vector<VotedPlace> voted;
  for (const SuitSpan& excerpt : Excerpts(performance)) {
    const Duration slack = kPlaceSlack + FromSeconds(kMostClockDrift * ToSeconds(excerpt.end.time_since_epoch()));
    for (const auto& [start, votes] : VoteOnOffsets(key_frames_, performance, excerpt)) {
      const TimeOffset offset{start};
      if (OccupiedBetween(offset.ToVideo(performance.start()), offset.ToVideo(performance.end())) >= least_overlap)
        voted.push_back({{start - slack, start + slack}, votes});
    }
  }

  std::vector<OffsetRange> places;
  while (!voted.empty() && places.size() < kMostPlaces) {
    const VotedPlace peak = std::ranges::max(voted, {}, &VotedPlace::votes);
    const float least_votes = places.empty() ? kLeastShareOfVotes * peak.votes : 0;
    places.push_back(peak.range);
    std::erase_if(voted, [&](const VotedPlace& other) {
      return other.votes < least_votes ||
             (other.range.earliest <= peak.range.latest && other.range.latest >= peak.range.earliest);
    });
  }
  return places;
}

Duration ShapeIndex::OccupiedBetween(VideoTime from, VideoTime until) const {
  return kIndexInterval * (std::ranges::upper_bound(key_frames_, until, {}, &KeyFrame::time) -
                           std::ranges::lower_bound(key_frames_, from, {}, &KeyFrame::time));
}

}  // namespace driftless
