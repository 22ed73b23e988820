#include "server/cli/lens_coach.h"

#include <fmt/core.h>
#include <poll.h>
#include <unistd.h>

#include <chrono>
#include <future>
#include <iostream>
#include <utility>

#include "calibration/lens/lens_calibration.h"
#include "motion/error.h"

namespace driftless {
namespace {

constexpr std::size_t kViewsBetweenTrials = 10;
constexpr int kMissesWorthSaying = 10;

struct Hint {
  std::string status;
  std::string advice;  // Empty if the lens needs no more.
};

Hint Judge(const Board& board, std::vector<BoardView> views, ImageSize size) {
  try {
    const LensCalibration trial = CalibrateLens(board, std::move(views), size);
    return {fmt::format("{} views, {:.0f} % covered, focal length within {:.1f} %: ", trial.views.size(),
                        100 * trial.coverage.Share(), 100 * trial.lens.FocalUncertainty()),
            trial.advice.empty() ? "" : trial.advice.front()};
  } catch (const InputError&) {
    return {"The board is in view: ", "move it slowly about the picture, and tilt it each way"};
  }
}

bool WasEnterPressed() {
  pollfd input{.fd = STDIN_FILENO, .events = POLLIN};
  std::string line;
  return isatty(STDIN_FILENO) == 1 && poll(&input, 1, 0) > 0 && std::getline(std::cin, line);
}

}  // namespace

void CoachLens(const Sources& sources, Sightings& sightings) {
  std::cerr << fmt::format("Show the board to the camera, for up to {:.0f} s.{}\n", ToSeconds(sources.longest_watch),
                           isatty(STDIN_FILENO) == 1 ? " Enter finishes early." : "");
  std::string last_advice;
  const auto say = [&](const Hint& hint) {
    if (std::exchange(last_advice, hint.advice) != hint.advice) std::cerr << hint.status << hint.advice << ".\n";
  };
  std::future<Hint> trial;  // Runs beside the watching, so that no view is missed meanwhile.
  std::size_t views_tried = 0;
  int misses = 0;
  const auto goes_on = [&](bool sees_board) {
    misses = sees_board ? 0 : misses + 1;
    if (misses == kMissesWorthSaying) say({"The board is not in view: ", "bring it nearer, and hold it still"});
    if (trial.valid() && trial.wait_for(std::chrono::seconds(0)) == std::future_status::ready) {
      const Hint hint = trial.get();
      if (hint.advice.empty()) return false;
      say(hint);
    }
    if (!trial.valid() && sightings.views().size() >= views_tried + kViewsBetweenTrials) {
      views_tried = sightings.views().size();
      trial = std::async(std::launch::async, Judge, sightings.board(), sightings.views(), sightings.size());
    }
    return !WasEnterPressed();
  };
  WatchCamera(sources, goes_on, sightings);
}

}  // namespace driftless
