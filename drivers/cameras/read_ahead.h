#pragma once

#include <any>
#include <boost/circular_buffer.hpp>
#include <condition_variable>
#include <exception>
#include <functional>
#include <mutex>
#include <thread>

#include "drivers/cameras/video_reader.h"

namespace driftless {

// Runs a reader on a thread of its own, some frames ahead of their use.
class ReadAhead {
 public:
  // Is shown each frame on that thread, and gives its note.
  using Inspector = std::function<std::any(const FrameView&)>;

  explicit ReadAhead(std::unique_ptr<VideoReader> reader, Inspector inspector = nullptr);

  // As the reader's, and with its exceptions in their turn. Neither allocates.
  std::optional<FrameView> Next();
  const std::any& note() const { return current_.note; }
  int damaged_packet_count() const { return current_.damaged_packet_count; }

 private:
  struct Reading {
    std::optional<FrameView> frame;
    std::shared_ptr<const void> pixels;
    int damaged_packet_count = 0;
    std::exception_ptr failure;
    std::any note;
  };

  Reading Read();
  void Run(const std::stop_token& stop);

  std::unique_ptr<VideoReader> reader_;
  Inspector inspector_;
  Reading current_;
  bool has_ended_ = false;
  std::mutex mutex_;
  std::condition_variable_any changed_;
  boost::circular_buffer<Reading> waiting_;  // When it is full, the thread waits.
  std::jthread thread_;
};

}  // namespace driftless
