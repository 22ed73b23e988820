#include "drivers/net/backlog.h"

namespace driftless {

void Backlog::Add(std::shared_ptr<const std::string> bytes, ServerTime now) {
  bytes_ += bytes->size();
  poses_.push_back({std::move(bytes), now});
}

int Backlog::DropIfOverdue(ServerTime now) {
  const int begun = taken_ > 0 ? 1 : 0;
  const int waiting = size() - begun;
  if (waiting == 0 || (bytes_ <= kMostBytes && now - poses_[begun].since <= kLongestWait)) return 0;
  poses_.resize(begun);
  bytes_ = poses_.empty() ? 0 : Next().size();
  return waiting;
}

bool Backlog::Take(std::size_t count) {
  bytes_ -= count;
  taken_ += count;
  if (!Next().empty()) return false;
  poses_.pop_front();
  taken_ = 0;
  return true;
}

}  // namespace driftless
