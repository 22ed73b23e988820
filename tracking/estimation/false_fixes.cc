#include "tracking/estimation/false_fixes.h"

#include "base/numeric.h"

namespace driftless {
namespace {

// A run is the fixes from one fresh start to the next. `is_false` gets each, and the fixes after it.
std::vector<Fix> WithoutRuns(std::span<const Fix> fixes, const auto& is_false) {
  std::vector<Fix> kept;
  while (!fixes.empty()) {
    const std::span run(fixes.begin(), std::ranges::find_if(fixes.subspan(1), &Fix::is_fresh_start));
    fixes = fixes.subspan(run.size());
    if (!is_false(run, fixes)) kept.insert(kept.end(), run.begin(), run.end());
  }
  return kept;
}

std::vector<Fix> WithoutOtherPeople(std::span<const Fix> all_fixes) {
  // First, as a find speaks only of the run that came just before it.
  const std::vector<Fix> fixes =
      WithoutRuns(all_fixes, [](auto, auto later) { return !later.empty() && later.front().is_other_person; });
  // A find that was lost again before it was ever sure, and that fitted worse than the rest, was probably someone else.
  constexpr double kWorse = 0.85;
  std::vector<double> agreements(fixes.size());
  std::ranges::transform(fixes, agreements.begin(), [](const Fix& fix) { return fix.fit.agreement; });
  const double usual = Median(agreements);
  return WithoutRuns(fixes, [&](auto run, auto) {
    return std::ranges::all_of(run,
                               [&](const Fix& it) { return it.is_tentative && it.fit.agreement < kWorse * usual; });
  });
}

}  // namespace

std::vector<Fix> WithoutOverturned(std::span<const Fix> all_fixes) {
  const std::vector<Fix> fixes = WithoutOtherPeople(all_fixes);
  std::vector<Fix> kept = {fixes.back()};
  const Fix* later = &fixes.back();  // The earliest that was kept and tells the heading.
  for (std::size_t index = fixes.size() - 1; index-- > 0;) {
    const Fix& next = fixes[index + 1];
    const Fix& fix = fixes[index];
    const bool share_heading = !fix.is_of_held_pose && !later->is_of_held_pose &&
                               fix.heading_doubts == later->heading_doubts &&
                               next.time - fix.time < kHeadingForgottenAfter;
    const double turn = TurnBetween(fix.fit.placement.heading_rad, later->fit.placement.heading_rad);
    if (share_heading && std::abs(turn) > kOtherHeadingRad) continue;
    kept.push_back(fix);
    if (!fix.is_of_held_pose) later = &fix;
  }
  std::ranges::reverse(kept);
  return kept;
}

}  // namespace driftless
