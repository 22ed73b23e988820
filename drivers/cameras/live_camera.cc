#include "drivers/cameras/live_camera.h"

#include <fmt/format.h>

#include <atomic>
#include <condition_variable>
#include <exception>
#include <mutex>
#include <thread>
#include <utility>

#include "drivers/cameras/decoder.h"
#include "drivers/cameras/frame_converter.h"
#include "drivers/cameras/live_input.h"

namespace driftless {
namespace {

using Clock = std::chrono::steady_clock;

// Fewer frames of another size than this in a row are taken for damage.
constexpr int kFramesOfANewSize = 5;

// Interrupts FFmpeg's waiting, on request or after a silence.
class Watchdog {
 public:
  explicit Watchdog(Duration longest_silence) : longest_silence_(longest_silence) {}

  void Feed() { fed_at_ = Clock::now(); }
  void Stop() { stopped_ = true; }  // The only call for other threads than the one that reads.
  AVIOInterruptCB callback() {
    return {[](void* self) { return int{static_cast<Watchdog*>(self)->Expired()}; }, this};
  }

 private:
  bool Expired() const { return stopped_ || Clock::now() - fed_at_ > longest_silence_; }

  Duration longest_silence_;
  Clock::time_point fed_at_ = Clock::now();
  std::atomic<bool> stopped_ = false;
};

Input OpenLiveInput(const LiveCameraOptions& options, AVIOInterruptCB interrupt) {
  Input input{.subject = "The camera " + DescribeLiveSource(options.source), .interrupt = interrupt};
  if (IsStreamUrl(options.source)) {
    OpenStream(options.source, input);
  } else {
    OpenDevice(options.source, options.size, input);
  }
  return input;
}

OwnedFrame DecodeNext(Decoder& decoder) {
  OwnedFrame frame(Allocated(av_frame_alloc()));
  return decoder.Decode(*frame) ? std::move(frame) : nullptr;
}

}  // namespace

struct LiveCamera::State {
  explicit State(const LiveCameraOptions& options);
  ~State();

  void Receive();
  void ReceiveUntilTheEnd();

  Watchdog watchdog;
  Decoder decoder;  // Outlives the frames, as raw ones are the device's own memory.
  ImageSize stored_size;
  Clock::time_point first_arrival;
  std::atomic<int> dropped_frame_count = 0;
  std::atomic<int> damaged_packet_count = 0;

  // The consumer's. Converting there spares the work for frames that are dropped.
  std::optional<FrameConverter> converter;
  OwnedFrame shown;

  std::mutex mutex;  // For the rest.
  std::condition_variable changed;
  OwnedFrame newest;
  VideoTime newest_time;
  bool ended = false;
  std::exception_ptr failure;

  std::thread receiver;
};

LiveCamera::State::State(const LiveCameraOptions& options)
    : watchdog(options.longest_silence),
      decoder(OpenLiveInput(options, watchdog.callback())),
      newest(DecodeNext(decoder)) {
  if (!newest) decoder.Refuse("sent no picture that can be decoded in time; check that it is streaming");
  first_arrival = Clock::now();
  stored_size = {newest->width, newest->height};
  const Orientation orientation = OrientationOf(*newest, decoder.stream()).MirroredIf(options.mirrored);
  converter.emplace(orientation, UprightFormatOf(*newest, orientation));
  if (const ImageSize size = converter->target().size; options.size && size != *options.size) {
    decoder.Refuse(fmt::format("gives {}x{}, not {}x{}; ask for a size that it offers, or change it in its settings",
                               size.width, size.height, options.size->width, options.size->height));
  }
  receiver = std::thread(&State::Receive, this);
}

LiveCamera::State::~State() {
  watchdog.Stop();
  receiver.join();
}

void LiveCamera::State::Receive() {
  std::exception_ptr caught;
  try {
    ReceiveUntilTheEnd();
  } catch (...) {
    caught = std::current_exception();
  }
  const std::lock_guard lock(mutex);
  failure = caught;
  ended = true;
  changed.notify_one();
}

void LiveCamera::State::ReceiveUntilTheEnd() {
  // Joining a stream between key frames is no damage.
  int count_offset = -decoder.damaged_packet_count();
  for (int strays_in_a_row = 0;;) {
    watchdog.Feed();
    OwnedFrame frame = DecodeNext(decoder);
    const bool is_stray = frame && ImageSize{frame->width, frame->height} != stored_size;
    count_offset += int{is_stray};
    damaged_packet_count = decoder.damaged_packet_count() + count_offset;
    if (!frame) return;
    strays_in_a_row = is_stray ? strays_in_a_row + 1 : 0;
    if (strays_in_a_row == kFramesOfANewSize) {
      decoder.Refuse(fmt::format("changed from {}x{} to {}x{}; keep it at one size and orientation", stored_size.width,
                                 stored_size.height, frame->width, frame->height));
    }
    if (is_stray) continue;

    const std::lock_guard lock(mutex);
    if (newest) ++dropped_frame_count;
    newest.swap(frame);
    newest_time = VideoTime(Clock::now() - first_arrival);
    changed.notify_one();
  }
}

bool IsLiveSource(const std::string& source) {
  std::error_code ignored;
  const std::filesystem::file_status status = std::filesystem::status(source, ignored);
  return IsStreamUrl(source) || is_character_file(status) || (source.starts_with("/dev/video") && !exists(status));
}

std::string DescribeLiveSource(const std::string& source) {
  const std::size_t scheme_end = source.find("://");
  if (scheme_end == std::string::npos) return source;
  const std::size_t start = scheme_end + 3;
  const std::size_t end = std::min(source.find_first_of("/?#", start), source.size());
  const std::size_t at = source.rfind('@');
  const std::size_t host = at == std::string::npos ? start : at + 1;
  // An @ further on may end a password that has a slash in it.
  return source.substr(0, start) + (host > end ? "..." : source.substr(host, end - host));
}

LiveCamera::LiveCamera(const LiveCameraOptions& options) : state_(std::make_unique<State>(options)) {}

LiveCamera::~LiveCamera() = default;

PictureFormat LiveCamera::format() const { return state_->converter->target(); }

int LiveCamera::dropped_frame_count() const { return state_->dropped_frame_count; }

int LiveCamera::damaged_packet_count() const { return state_->damaged_packet_count; }

std::optional<FrameView> LiveCamera::Next() {
  State& state = *state_;
  std::unique_lock lock(state.mutex);
  state.changed.wait(lock, [&] { return state.newest || state.ended; });
  if (!state.newest) {
    if (state.failure) std::rethrow_exception(state.failure);
    return std::nullopt;
  }
  state.shown = std::move(state.newest);
  const VideoTime time = state.newest_time;
  lock.unlock();
  if (!state.converter->Convert(*state.shown)) {
    state.decoder.Refuse("has pixels that FFmpeg cannot convert; set it to MJPEG or H.264");
  }
  return ViewOf(*state.shown, format().encoding, time);
}

}  // namespace driftless
