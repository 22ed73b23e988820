#pragma once

#include <stdexcept>

namespace driftless {

// A fault in what the user gave us. The message is one sentence that names the file or flag, the cause and the remedy.
class InputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// A fault in the call itself, found before any file is read.
class UsageError : public InputError {
 public:
  using InputError::InputError;
};

}  // namespace driftless
