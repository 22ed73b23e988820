#include "drivers/cameras/read_ahead.h"

#include <algorithm>

namespace driftless {
namespace {

// Enough to go on decoding through a search of the whole picture.
std::size_t FramesAhead(ImageSize size) {
  constexpr std::size_t kPixels = 50'000'000, kFewest = 2, kMost = 24;
  return std::clamp(kPixels / size.width / size.height, kFewest, kMost);
}

}  // namespace

ReadAhead::ReadAhead(std::unique_ptr<VideoReader> reader, Inspector inspector)
    : reader_(std::move(reader)),
      inspector_(std::move(inspector)),
      waiting_(FramesAhead(reader_->format().size)),
      thread_([this](const std::stop_token& stop) { Run(stop); }) {}

ReadAhead::Reading ReadAhead::Read() try {
  const std::optional<FrameView> frame = reader_->Next();
  return {frame, frame ? reader_->KeepPixels() : nullptr, reader_->damaged_packet_count(), nullptr,
          frame && inspector_ ? inspector_(*frame) : std::any()};
} catch (...) {
  return {.damaged_packet_count = reader_->damaged_packet_count(), .failure = std::current_exception()};
}

void ReadAhead::Run(const std::stop_token& stop) {
  for (bool goes_on = true; goes_on && !stop.stop_requested();) {
    Reading reading = Read();
    goes_on = reading.frame.has_value();
    std::unique_lock lock(mutex_);
    if (!changed_.wait(lock, stop, [&] { return !waiting_.full(); })) return;
    waiting_.push_back(std::move(reading));
    changed_.notify_one();
  }
}

std::optional<FrameView> ReadAhead::Next() {
  if (has_ended_) return std::nullopt;
  current_ = {};
  {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return !waiting_.empty(); });
    current_ = std::move(waiting_.front());
    waiting_.pop_front();
  }
  changed_.notify_one();
  has_ended_ = !current_.frame;
  if (current_.failure) std::rethrow_exception(current_.failure);
  return current_.frame;
}

}  // namespace driftless
