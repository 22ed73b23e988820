#include "server/calibrate/lens_coach.h"

#include <fmt/core.h>

#include "motion/error.h"

namespace driftless {
namespace {

constexpr std::size_t kViewsBetweenTrials = 10;
constexpr int kMissesWorthSaying = 10;

LensHint Judge(const Board& board, std::vector<BoardView> views, ImageSize size) {
  try {
    const LensCalibration trial = CalibrateLens(board, std::move(views), size);
    return {fmt::format("{} views, {:.0f} % covered, focal length within {:.1f} %", trial.views.size(),
                        100 * trial.coverage.Share(), 100 * trial.lens.FocalUncertainty()),
            trial.advice.empty() ? "" : trial.advice.front(), trial};
  } catch (const InputError&) {
    return {"The board is in view", "move it slowly about the picture, and tilt it each way"};
  }
}

}  // namespace

std::optional<LensHint> LensCoach::Consider(const Sightings& sightings, bool sees_board) {
  misses_ = sees_board ? 0 : misses_ + 1;
  if (misses_ == kMissesWorthSaying) return LensHint{"The board is not in view", "bring it nearer, and hold it still"};
  if (trial_.valid()) {
    if (trial_.wait_for(std::chrono::seconds(0)) == std::future_status::ready) return trial_.get();
  } else if (sightings.views().size() >= views_tried_ + kViewsBetweenTrials) {
    views_tried_ = sightings.views().size();
    trial_ = std::async(std::launch::async, Judge, sightings.board(), sightings.views(), sightings.size());
  }
  return std::nullopt;
}

}  // namespace driftless
