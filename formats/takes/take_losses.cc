#include "formats/takes/take_losses.h"

#include <fmt/core.h>

#include "base/line_reader.h"

namespace driftless::take_format {
namespace {

constexpr std::size_t kMostListed = 20;
// A suit's shorter gap gets in-betweens, and a camera's hardly shows.
constexpr Duration kLongestSuitWait = std::chrono::milliseconds(250);
constexpr Duration kLongestCameraWait = std::chrono::seconds(1);
// A camera may be late, and its last frames are still on their way when a take stops.
constexpr Duration kEarlyEnd = std::chrono::seconds(2);

}  // namespace

void Losses::AddSample(int source, VideoTime time) {
  VideoTime& last = last_samples_.try_emplace(source, time).first->second;
  if (time - last > (source < 0 ? kLongestCameraWait : kLongestSuitWait)) {
    if (silences_.size() < kMostListed) {
      silences_.push_back({source, last, time});
    } else {
      ++further_silences_;
    }
  }
  last = std::max(last, time);
}

void Losses::AddDamage(const mcap::Piece& piece, Duration reached) {
  last_samples_.clear();
  if (damage_.size() < kMostListed) {
    damage_.push_back({piece.kind, piece.size, piece.times, reached});
  } else {
    ++further_damage_;
  }
}

void Losses::AddRefusal(std::string_view clause) {
  if (refusals_++ == 0) first_refusal_ = clause;
}

std::string Losses::Clause(const Damage& damage, const TakeSummary& summary) {
  using Kind = mcap::Piece::Kind;
  if (damage.kind == Kind::kAttachment) return "its picture of the empty stage is damaged, and left out";
  // The times may be damaged too. Those before the start wrap round, and so are too late.
  const std::uint64_t started_ns = Duration(summary.header.started.time_since_epoch()).count();
  const std::uint64_t first_ns = damage.times.first - started_ns, last_ns = damage.times.last - started_ns;
  const std::uint64_t latest_ns = (summary.duration + std::chrono::minutes(1)).count();
  if (damage.kind == Kind::kChunk && first_ns <= last_ns && last_ns <= latest_ns) {
    return fmt::format("{:.1f} to {:.1f} s is damaged, and left out", ToSeconds(Duration(first_ns)),
                       ToSeconds(Duration(last_ns)));
  }
  return fmt::format("{} bytes after {:.1f} s are damaged, and left out", damage.size, ToSeconds(damage.reached));
}

void Losses::AddSilences(const TakeSummary& summary, bool is_closed, std::vector<std::string>& clauses) const {
  const auto seconds = [](VideoTime time) { return ToSeconds(time.time_since_epoch()); };
  const auto name_of = [&](int camera) {
    return summary.CountFrames() == summary.cameras.front().frames ? "the camera"
                                                                   : fmt::format("camera {}", camera + 1);
  };
  for (const auto& [source, from, to] : silences_) {
    const std::string subject =
        source < 0 ? name_of(~source) : fmt::format("the suit of {}", Printable(summary.actors.at(source).actor.name));
    clauses.push_back(fmt::format("{} is silent from {:.1f} to {:.1f} s", subject, seconds(from), seconds(to)));
  }
  if (further_silences_ > 0) clauses.push_back(fmt::format("it has further silences ({} more)", further_silences_));
  for (int camera = 0; camera < kMostCameras; ++camera) {
    const VideoTime last = summary.cameras[camera].last;
    if (is_closed && last_samples_.contains(SourceOf(camera)) && VideoTime(summary.duration) - last > kEarlyEnd)
      clauses.push_back(fmt::format("{} stops early, at {:.1f} s", name_of(camera), seconds(last)));
  }
}

std::vector<std::string> Losses::Clauses(const TakeSummary& summary, bool is_closed, bool has_header) const {
  std::vector<std::string> clauses;
  for (const Damage& damage : damage_) {
    std::string clause = Clause(damage, summary);
    if (clauses.empty() || clauses.back() != clause) clauses.push_back(std::move(clause));
  }
  if (further_damage_ > 0) clauses.push_back(fmt::format("it has further damage ({} more)", further_damage_));
  if (refusals_ > 0) {
    clauses.push_back(
        fmt::format("messages that make no sense are left out ({}; first, {})", refusals_, first_refusal_));
  }
  AddSilences(summary, is_closed, clauses);
  if (!has_header) clauses.emplace_back("its name, configuration and calibration are missing");
  if (!is_closed) {
    clauses.push_back(fmt::format("it was not closed, and ends at {:.1f} s", ToSeconds(summary.duration)));
  }
  return clauses;
}

}  // namespace driftless::take_format
