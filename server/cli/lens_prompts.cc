#include "server/cli/lens_prompts.h"

#include <fmt/core.h>
#include <poll.h>
#include <unistd.h>

#include <iostream>
#include <utility>

#include "server/calibrate/lens_coach.h"

namespace driftless {
namespace {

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
  LensCoach coach;
  const auto goes_on = [&](bool sees_board) {
    const std::optional<LensHint> hint = coach.Consider(sightings, sees_board);
    if (hint && hint->advice.empty()) return false;
    if (hint && std::exchange(last_advice, hint->advice) != hint->advice) std::cerr << hint->Text() << ".\n";
    return !WasEnterPressed();
  };
  WatchCamera(sources, goes_on, sightings);
}

}  // namespace driftless
