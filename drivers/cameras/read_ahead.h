#pragma once

#include <boost/circular_buffer.hpp>
#include <condition_variable>
#include <exception>
#include <mutex>
#include <thread>

#include "drivers/cameras/video_reader.h"

namespace driftless {

// Runs a reader on a thread of its own, some frames ahead of their use.
class ReadAhead {
 public:
  explicit ReadAhead(std::unique_ptr<VideoReader> reader);

  // As the reader's, and with its exceptions in their turn. Neither allocates.
  std::optional<FrameView> Next();
  int damaged_packet_count() const { return current_.damaged_packet_count; }

 private:
  struct Reading {
    std::optional<FrameView> frame;
    std::shared_ptr<const void> pixels;
    int damaged_packet_count = 0;
    std::exception_ptr failure;
  };

  Reading Read();
  void Run(const std::stop_token& stop);

  std::unique_ptr<VideoReader> reader_;
  Reading current_;
  bool has_ended_ = false;
  std::mutex mutex_;
  std::condition_variable_any changed_;
  boost::circular_buffer<Reading> waiting_;  // When it is full, the thread waits.
  std::jthread thread_;
};

}  // namespace driftless
