#pragma once

#include <span>
#include <string_view>

namespace driftless::console {

struct PageFile {
  std::string_view name;  // Such as "index.html". The others are served beside it, at "/NAME".
  std::string_view content_type;
  std::string_view bytes;
};

// The bundled page, which is part of the program. Empty if it was built without the page's npm packages.
std::span<const PageFile> PageFiles();

}  // namespace driftless::console
