#pragma once

// Stands in for NVIDIA's decoder, behind the calls that FFmpeg makes of it. It decodes nothing: it knows each packet's
// picture. It has the real one's limits on surfaces, and spoils a surface once that is unmapped.

#include <string>
#include <vector>

namespace driftless {

struct StandInNvdec {
  struct Picture {
    std::string packet;  // Of one slice.
    std::string pixels;  // NV12 or P010, without padding.
  };

  std::vector<Picture> pictures;
  int width = 0, height = 0;
  bool takes_video = true;
  int failing_picture = -1;  // Counted as they are decoded.
  int decoded = 0;
};

StandInNvdec& TheNvdec();

}  // namespace driftless
