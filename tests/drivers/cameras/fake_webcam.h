#pragma once

#include <linux/videodev2.h>

#include <deque>
#include <map>
#include <mutex>
#include <string>
#include <vector>

#include "base/frame_view.h"
#include "tests/support/files.h"

namespace driftless {

// A V4L2 driver for tests, one at a time. The test program's own ioctl() and stat() answer for a file, which FFmpeg
// opens and maps as it would a device.
class FakeWebcam {
 public:
  struct Mode {
    std::uint32_t format = 0;
    ImageSize size;
    std::string picture;               // Without one, the mode delivers nothing.
    std::vector<std::uint32_t> rates;  // That it lists, the default first. It delivers 100 frames a second anyway.
  };
  struct Control {
    int value = 0, least = 0, most = 1;
    std::uint32_t switch_id = 0;  // It refuses values unless that control is at
    int manual = 0;
  };
  struct Delivery {
    ServerTime exposed_at;
    std::map<std::uint32_t, Control> controls;
  };
  enum class Fault { kNone, kMetadataOnly, kBusy, kSpoilsFrames, kSilent, kUnplugged };

  // It falls back on the first of `modes`.
  explicit FakeWebcam(std::vector<Mode> modes);
  ~FakeWebcam();

  std::string path() const { return scratch_ / "video"; }
  void set_fault(Fault fault);
  void set_picture(std::string picture);  // Of the first mode.
  void set_controls(std::map<std::uint32_t, Control> controls);
  // Frames are stamped with their exposure on the monotonic clock, plus this.
  void set_clock_offset(Duration offset);

  int control(std::uint32_t id);
  std::vector<Delivery> deliveries();

  // Returns an errno, or zero.
  int Answer(int device, unsigned request, void* argument);

 private:
  int ListSize(v4l2_frmsizeenum& entry) const;
  int ListRate(v4l2_frmivalenum& entry) const;
  int SetRate(unsigned request, v4l2_captureparm& parameters);
  int AnswerForControl(unsigned request, void* argument);
  int SetFormat(v4l2_pix_format& format);
  int Dequeue(int device, v4l2_buffer& buffer);

  ScratchFolder scratch_;
  std::vector<Mode> modes_;
  std::mutex mutex_;
  const Mode* mode_ = nullptr;
  std::uint32_t rate_ = 0;
  std::map<std::uint32_t, Control> controls_;
  Duration clock_offset_{};
  std::vector<Delivery> deliveries_;
  Fault fault_ = Fault::kNone;
  std::deque<std::uint32_t> queued_;
  std::chrono::steady_clock::time_point next_frame_;
};

}  // namespace driftless
