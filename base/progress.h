#pragma once

#include <functional>
#include <string>
#include <string_view>

namespace driftless {

// Told what is being done, and how much of it is done, from 0 to 1.
using ProgressCallback = std::function<void(std::string_view task, double done)>;

// One line on standard error, if that is a terminal. It is wiped at the end.
class ProgressBar {
 public:
  ProgressBar();
  ~ProgressBar();
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;

  // `done` is from 0 to 1.
  void Show(std::string_view task, double done);

 private:
  bool is_terminal_;
  std::string shown_;
};

}  // namespace driftless
