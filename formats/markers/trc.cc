#include "formats/markers/trc.h"

#include <fmt/format.h>

#include <iterator>
#include <ostream>

#include "formats/markers/marker_set.h"

namespace driftless {

void WriteTrc(const Clip& clip, const Humanoid& humanoid, int first_frame, std::ostream& text) {
  MarkerSet set(clip, humanoid, first_frame);
  text << "PathFileType\t4\t(X/Y/Z)\tdriftless.trc\n"
          "DataRate\tCameraRate\tNumFrames\tNumMarkers\tUnits\tOrigDataRate\tOrigDataStartFrame\tOrigNumFrames\n"
       << fmt::format("{0:.6f}\t{0:.6f}\t{1}\t{2}\tmm\t{0:.6f}\t1\t{1}\n", set.rate_hz(), set.frame_count(),
                      set.markers().size());
  text << "Frame#\tTime";
  for (const MarkerSet::Marker& marker : set.markers()) text << '\t' << marker.label << "\t\t";
  text << "\n\t";
  for (std::size_t number = 1; number <= set.markers().size(); ++number) {
    text << fmt::format("\tX{0}\tY{0}\tZ{0}", number);
  }
  text << "\n\n";
  for (int frame = 0; frame < set.frame_count(); ++frame) {
    // Filters ask for even steps, which coarser times would not have.
    std::string row = fmt::format("{}\t{:.9f}", frame + 1, frame * clip.frame_time_s());
    for (const Eigen::Vector3d& position : set.PositionsMm(frame)) {
      fmt::format_to(std::back_inserter(row), "\t{:.3f}\t{:.3f}\t{:.3f}", position.x(), position.y(), position.z());
    }
    text << row << '\n';
  }
}

}  // namespace driftless
