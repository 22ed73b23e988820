#include "calibration/print/ruler.h"

#include <algorithm>
#include <vector>

namespace driftless::print {

void DrawRuler(const Canvas& canvas, int length, double scale) {
  const double half_width = 0.08 * std::min(scale, 2.0);
  const TextStyle style{.size = 2 * scale};
  int numbered_every = 10;
  while (numbered_every < 3.5 * style.size) numbered_every *= numbered_every == 10 ? 5 : 2;

  std::vector<Rect> ticks;
  for (int at = 0; at <= length; ++at) {
    const bool numbered = at % numbered_every == 0;
    const double height = scale * (numbered ? kRulerHeight : at % 10 == 0 ? 1.5 : at % 5 == 0 ? 1.25 : 0.8);
    ticks.push_back({at - half_width, -height, at + half_width, 0});
    if (numbered) canvas.Text({at + 0.4 * scale, -1.7 * scale}, std::to_string(at), style);
  }
  canvas.Fill(ticks);
}

}  // namespace driftless::print
