#include "tracking/search/shape_votes.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numbers>
#include <optional>

namespace driftless {
namespace {

constexpr Duration kTick = std::chrono::milliseconds(50);
constexpr int kHeadings = 24;
constexpr double kHeadingStepRad = 2 * std::numbers::pi / kHeadings;
constexpr double kElevationStepRad = 0.2;

constexpr std::size_t kProposals = 8;
// Proposals closer than this in both offset and heading would be refined into the same alignment.
constexpr int kSameOffsetTicks = 4;
constexpr int kSameHeadingSteps = 2;
// A key frame votes for what suits it better than this point between its mean and its best similarity. Votes against
// keep a long, wrong overlap from beating a short, right one.
constexpr float kParShare = 0.4F;

constexpr int kMostLookalikePoses = 100;

using PerHeading = std::array<float, kHeadings>;

int Ticks(Duration duration) { return static_cast<int>(std::lround(ToSeconds(duration) / ToSeconds(kTick))); }

// One pose from all around, drawn on demand.
class Turntable {
 public:
  Turntable(const Body& body, const PosedBody& posed) : body_(body), posed_(posed) {}

  // Raises each heading's entry to the blob's similarity with the body.
  void Compare(const Blob& blob, PerHeading& similarities) {
    const auto [entry, is_new] = by_elevation_.try_emplace(std::lround(blob.view.elevation_rad() / kElevationStepRad));
    auto& [elevation, shapes] = *entry;
    for (int azimuth = 0; is_new && azimuth < kHeadings; ++azimuth) {
      const View view = View::FromAngles(azimuth * kHeadingStepRad, static_cast<double>(elevation) * kElevationStepRad);
      shapes[azimuth] = DrawBodyShape(body_, posed_, view).shape;
    }
    const long azimuth = std::lround(blob.view.azimuth_rad() / kHeadingStepRad) + 2 * kHeadings;
    for (int heading = 0; heading < kHeadings; ++heading) {
      similarities[heading] =
          std::max(similarities[heading], Similarity(blob.shape, shapes[(azimuth - heading) % kHeadings]));
    }
  }

 private:
  const Body& body_;
  const PosedBody& posed_;
  std::map<long, std::array<Shape, kHeadings>> by_elevation_;
};

struct Voter {
  int tick = 0;                            // The suit's, if the offset is the range's earliest.
  int least_offset = 0, offset_count = 0;  // Those that it has voted on.
  double sum = 0;
  float best = 0;

  float Par() const {
    const auto mean = static_cast<float>(sum / static_cast<double>(offset_count * kHeadings));
    return mean + kParShare * (best - mean);
  }
};

// For each offset in ticks after the range's earliest; none where there is no overlap.
std::vector<std::optional<PerHeading>> CountVotes(std::span<const KeyFrame> key_frames, const Performance& performance,
                                                  const SuitSpan& span, const OffsetRange& range) {
  std::vector<Voter> voters;
  for (const KeyFrame& frame : key_frames) voters.push_back({.tick = Ticks(frame.time - range.earliest)});
  const int last_offset = Ticks(range.latest - range.earliest);
  const int first_tick = std::max(voters.front().tick - last_offset, Ticks(span.start.time_since_epoch()));
  const int last_tick = std::min(voters.back().tick, Ticks(span.end.time_since_epoch()));

  std::vector<std::optional<PerHeading>> votes(last_offset + 1);
  PosedBody posed;
  for (int tick = first_tick; tick <= last_tick; ++tick) {
    performance.PoseAt(SuitTime(tick * kTick), posed);
    Turntable turntable(performance.body(), posed);
    for (std::size_t index = 0; index < voters.size(); ++index) {
      Voter& voter = voters[index];
      const int offset = voter.tick - tick;
      if (offset < 0 || offset > last_offset) continue;
      PerHeading similarities{};
      for (const Blob& blob : key_frames[index].blobs) turntable.Compare(blob, similarities);
      PerHeading& tally = votes[offset] ? *votes[offset] : votes[offset].emplace();
      for (int heading = 0; heading < kHeadings; ++heading) {
        tally[heading] += similarities[heading];
        voter.sum += similarities[heading];
        voter.best = std::max(voter.best, similarities[heading]);
      }
      voter.least_offset = offset;
      ++voter.offset_count;
    }
  }
  for (const Voter& voter : voters) {
    for (std::optional<PerHeading>& tallies : std::span(votes).subspan(voter.least_offset, voter.offset_count)) {
      for (float& tally : *tallies) tally -= voter.Par();
    }
  }
  return votes;
}

}  // namespace

std::vector<Alignment> ProposeAlignments(std::span<const KeyFrame> key_frames, const Performance& performance,
                                         const OffsetRange& range) {
  if (key_frames.empty()) return {};
  struct Cell {
    float votes;
    int offset, heading;
  };
  std::vector<Cell> cells;
  const auto votes = CountVotes(key_frames, performance, {performance.start(), performance.end()}, range);
  for (int offset = 0; offset < std::ssize(votes); ++offset) {
    for (int heading = 0; votes[offset] && heading < kHeadings; ++heading)
      cells.push_back({(*votes[offset])[heading], offset, heading});
  }

  std::vector<Alignment> proposals;
  while (!cells.empty() && proposals.size() < kProposals) {
    const Cell peak = std::ranges::max(cells, {}, &Cell::votes);
    proposals.push_back({{range.earliest + peak.offset * kTick}, peak.heading * kHeadingStepRad});
    std::erase_if(cells, [&](const Cell& cell) {
      return std::abs(cell.offset - peak.offset) <= kSameOffsetTicks &&
             std::abs(std::remainder(cell.heading - peak.heading, kHeadings)) <= kSameHeadingSteps;
    });
  }
  return proposals;
}

std::vector<OffsetVotes> VoteOnOffsets(std::span<const KeyFrame> key_frames, const Performance& performance,
                                       const SuitSpan& span) {
  if (key_frames.empty()) return {};
  const OffsetRange range{key_frames.front().time - span.end.time_since_epoch(),
                          key_frames.back().time - span.start.time_since_epoch()};
  const auto votes = CountVotes(key_frames, performance, span, range);
  std::vector<OffsetVotes> offsets;
  for (int offset = 0; offset < std::ssize(votes); ++offset) {
    if (votes[offset]) offsets.push_back({range.earliest + offset * kTick, std::ranges::max(*votes[offset])});
  }
  return offsets;
}

std::vector<Lookalike> FindLookalikes(std::span<const Blob* const> blobs, const Performance& performance) {
  const SuitTime from = performance.start();
  const SuitTime until = performance.end();
  std::vector<Lookalike> lookalikes(blobs.size(), {from});
  std::vector<float> best(blobs.size());
  PosedBody posed;
  for (SuitTime time = from; time <= until; time += std::max(kTick, (until - from) / kMostLookalikePoses)) {
    performance.PoseAt(time, posed);
    Turntable turntable(performance.body(), posed);
    for (std::size_t index = 0; index < blobs.size(); ++index) {
      PerHeading similarities{};
      turntable.Compare(*blobs[index], similarities);
      const auto heading = std::ranges::max_element(similarities) - similarities.begin();
      if (similarities[heading] > best[index]) {
        best[index] = similarities[heading];
        lookalikes[index] = {time, static_cast<double>(heading) * kHeadingStepRad};
      }
    }
  }
  return lookalikes;
}

}  // namespace driftless
