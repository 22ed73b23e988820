#include "server/http/upload.h"

#include <ostream>

namespace driftless::http {

Reply Upload::Store(const std::string& piece, const OnNote& on_note) {
  const auto append = [&](const Request& request) {
    if (!file_) file_ = std::make_shared<OutputFile>(call_.route->upload_path(request));
    file_->Append(piece);
    return Response();
  };
  return RunHandler({call_.route->method, call_.route->pattern, append}, call_.request, on_note);
}

}  // namespace driftless::http
