#include "formats/solved/label.h"

#include <boost/locale/encoding_utf.hpp>

#include "base/controls.h"

namespace driftless {

std::string AsLabel(std::string_view name) {
  constexpr std::size_t kMostBytes = 200;
  return boost::locale::conv::utf_to_utf<char>(WithoutControls(std::string(name.substr(0, kMostBytes))));
}

}  // namespace driftless
