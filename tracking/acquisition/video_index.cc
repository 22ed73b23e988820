#include "tracking/acquisition/video_index.h"

#include <algorithm>

namespace driftless {
namespace {

constexpr Duration kIndexInterval = std::chrono::milliseconds(240);

// A long take is looked up by a few excerpts: that bounds the work, and neither heading nor clock drifts within one.
constexpr Duration kExcerpt = std::chrono::seconds(12);
constexpr int kMostExcerpts = 3;

constexpr std::size_t kMostPlaces = 5;
constexpr float kLeastShareOfVotes = 0.6F;  // Of the best place's, to be worth judging.
// A minute. Over much more, the heading would drift too far.
constexpr std::size_t kMostJudgedFrames = 240;
constexpr Duration kPlaceSlack = std::chrono::milliseconds(400);
constexpr double kMostClockDrift = 0.002;
// A moment's overlap fits anything. Of a shorter take, half is enough.
constexpr Duration kLeastShown = std::chrono::seconds(5);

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

void VideoIndex::Add(VideoTime time, std::vector<SightLines> people) {
  next_ = time + kIndexInterval;
  if (!people.empty()) key_frames_.push_back({time, std::move(people)});
}

std::vector<AlignmentResult> VideoIndex::Locate(const Performance& performance) const {
  std::vector<AlignmentResult> places;
  for (const OffsetRange& range : ProposePlaces(performance)) {
    std::span frames = Between(range.earliest, TimeOffset{range.latest}.ToVideo(performance.end()));
    const auto result = FindAlignment(frames.first(std::min(frames.size(), kMostJudgedFrames)), performance, range);
    if (result && result->verdict != Verdict::kMismatch) places.push_back(*result);
  }
  return places;
}

std::vector<PersonInIndex> VideoIndex::Identify(const Performance& performance, TimeOffset offset,
                                                double usual_likeness) const {
  // Below this share the actor is likely hidden. Within this lead, two people move in unison.
  constexpr double kLeastShare = 0.8, kLeastLead = 0.05;
  std::vector<PersonInIndex> identified;
  PosedBody posed;
  for (const KeyFrame& frame : Between(offset.ToVideo(performance.start()), offset.ToVideo(performance.end()))) {
    performance.PoseAt(offset.ToSuit(frame.time), posed);
    Eigen::ArrayXd likeness(std::ssize(frame.people));
    for (int person = 0; person < likeness.size(); ++person)
      likeness[person] = frame.people[person].Likeness(posed.key_joints).maxCoeff();
    int person = 0;
    const double best = likeness.maxCoeff(&person);
    if (best >= kLeastShare * usual_likeness && (likeness > best - kLeastLead).count() == 1)
      identified.push_back({frame.time, person});
  }
  return identified;
}

std::vector<OffsetRange> VideoIndex::ProposePlaces(const Performance& performance) const {
  const Duration least_overlap = std::min(kLeastShown, (performance.end() - performance.start()) / 2);
  std::vector<VotedPlace> voted;
  if (key_frames_.empty()) return {};
  for (const SuitSpan& excerpt : Excerpts(performance)) {
    const Duration slack = kPlaceSlack + FromSeconds(kMostClockDrift * ToSeconds(excerpt.end.time_since_epoch()));
    const OffsetRange anywhere{key_frames_.front().time - excerpt.end.time_since_epoch(),
                               key_frames_.back().time - excerpt.start.time_since_epoch()};
    for (const OffsetVotes& it : VoteOnOffsets(key_frames_, performance, excerpt, anywhere)) {
      const TimeOffset offset{it.suit_start};
      const std::span shown = Between(offset.ToVideo(performance.start()), offset.ToVideo(performance.end()));
      if (kIndexInterval * std::ssize(shown) >= least_overlap)
        voted.push_back({{it.suit_start - slack, it.suit_start + slack}, it.votes});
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

std::span<const KeyFrame> VideoIndex::Between(VideoTime from, VideoTime until) const {
  return {std::ranges::lower_bound(key_frames_, from, {}, &KeyFrame::time),
          std::ranges::upper_bound(key_frames_, until, {}, &KeyFrame::time)};
}

}  // namespace driftless
