#pragma once

#include "server/http/router.h"

namespace driftless::http {

// A request's body on its way to the file that its route names. Unless a handler commits that, nothing is left.
class Upload {
 public:
  explicit Upload(Call call) : call_(std::move(call)) {}

  // For one worker at a time. The reply's status is 200, unless it failed.
  Reply Store(const std::string& piece, const OnNote& on_note);
  const std::shared_ptr<OutputFile>& file() const { return file_; }

 private:
  Call call_;
  std::shared_ptr<OutputFile> file_;
};

}  // namespace driftless::http
