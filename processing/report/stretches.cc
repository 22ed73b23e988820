#include "processing/report/stretches.h"

#include <algorithm>
#include <cmath>
#include <string_view>

namespace driftless::report {
namespace {

constexpr double kBridgedS = 0.3;
constexpr double kBriefS = 0.15;
constexpr double kSearchingRadiusM = 1;  // To rank a stretch that has none.

// Empty for a frame to trust.
std::string_view Doubt(const FrameRecord& record) {
  if (record.status.state == TrackingState::kSearching) return "not found yet";
  if (record.status.state == TrackingState::kCoasting) return "not seen or frozen";
  if (record.status.state == TrackingState::kRecovering) return "recovering";
  if (record.status.agreement < kLeastTrustedAgreement) return "poor agreement";
  return record.radius95_m > kMostTrustedRadiusM ? "uncertain" : "";
}

// `doubted` lists indices.
Stretch Summarise(std::span<const FrameRecord> records, std::span<const int> doubted) {
  Stretch stretch{.first = doubted.front(), .last = doubted.back(), .worst = doubted.front(), .radius95_m = NAN};
  double worst = 0;
  for (const int index : doubted) {
    const FrameRecord& record = records[index];
    if (stretch.reasons.find(Doubt(record)) == std::string::npos) {
      stretch.reasons.append(stretch.reasons.empty() ? "" : ", ").append(Doubt(record));
    }
    stretch.radius95_m = std::fmax(stretch.radius95_m, record.radius95_m);
    const double badness = (std::isnan(record.radius95_m) ? kSearchingRadiusM : record.radius95_m) +
                           std::max(0.0, kLeastTrustedAgreement - record.status.agreement);
    stretch.severity += badness;
    if (badness <= worst) continue;
    worst = badness;
    stretch.worst = index;
  }
  return stretch;
}

}  // namespace

std::vector<Stretch> FindStretches(std::span<const FrameRecord> records, double frame_time_s) {
  std::vector<Stretch> stretches;
  std::vector<int> doubted;
  const auto close = [&] {
    if (doubted.size() * frame_time_s >= kBriefS) stretches.push_back(Summarise(records, doubted));
    doubted.clear();
  };
  for (int index = 0; index < std::ssize(records); ++index) {
    if (Doubt(records[index]).empty()) continue;
    if (!doubted.empty() && (index - doubted.back() - 1) * frame_time_s > kBridgedS) close();
    doubted.push_back(index);
  }
  close();
  return stretches;
}

}  // namespace driftless::report
