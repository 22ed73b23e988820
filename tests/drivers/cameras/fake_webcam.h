#pragma once

#include <linux/videodev2.h>

#include <deque>
#include <mutex>
#include <string>
#include <vector>

#include "motion/frame_view.h"
#include "tests/support/files.h"

namespace driftless {

// A V4L2 driver for tests, one at a time. The test program's own ioctl() answers for a file, which FFmpeg opens and
// maps as it would a device.
class FakeWebcam {
 public:
  struct Mode {
    std::uint32_t format = 0;
    ImageSize size;
    std::string picture;  // Without one, the mode delivers nothing.
  };
  enum class Fault { kNone, kMetadataOnly, kBusy, kSpoilsFrames, kSilent, kUnplugged };

  // It falls back on the first of `modes`.
  explicit FakeWebcam(std::vector<Mode> modes);
  ~FakeWebcam();

  std::string path() const { return scratch_ / "video"; }
  void set_fault(Fault fault);

  // Returns an errno, or zero.
  int Answer(int device, unsigned request, void* argument);

 private:
  int ListSize(v4l2_frmsizeenum& entry) const;
  int SetFormat(v4l2_pix_format& format);
  int Dequeue(int device, v4l2_buffer& buffer);

  ScratchFolder scratch_;
  std::vector<Mode> modes_;
  std::mutex mutex_;
  const Mode* mode_ = nullptr;
  Fault fault_ = Fault::kNone;
  std::deque<std::uint32_t> queued_;
  std::chrono::steady_clock::time_point next_frame_;
};

}  // namespace driftless
