#pragma once

#include <deque>
#include <memory>
#include <string>

#include "base/time.h"

namespace driftless {

// What a TCP client has not yet taken: whole poses, each with the descriptions that it needs. Clients share the bytes.
class Backlog {
 public:
  static constexpr std::size_t kMostBytes = 512 << 10;
  static constexpr Duration kLongestWait = std::chrono::seconds(1);

  int size() const { return static_cast<int>(poses_.size()); }
  void Add(std::shared_ptr<const std::string> bytes, ServerTime now);
  // Past either limit, drops every pose that has not been begun, so that what comes next is the present. Gives how
  // many.
  int DropIfOverdue(ServerTime now);

  // What is left of the first pose.
  std::string_view Next() const { return std::string_view(*poses_.front().bytes).substr(taken_); }
  // Of Next(). True if that ends the pose.
  bool Take(std::size_t count);

 private:
  struct Waiting {
    std::shared_ptr<const std::string> bytes;
    ServerTime since;
  };

  std::deque<Waiting> poses_;
  std::size_t taken_ = 0;  // Of the first.
  std::size_t bytes_ = 0;  // That are not taken.
};

}  // namespace driftless
