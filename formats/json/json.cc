#include "formats/json/json.h"

#include <fmt/core.h>

#include "base/error.h"

namespace driftless {

Json ParseJson(std::string_view text, std::string_view name, int deepest_nesting) {
  const auto limit_depth = [&](int depth, Json::parse_event_t /*event*/, const Json& /*parsed*/) {
    if (depth > deepest_nesting) throw InputError(fmt::format("{} is nested more than {} deep", name, deepest_nesting));
    return true;
  };
  Json json = Json::parse(text, limit_depth, /*allow_exceptions=*/false);
  if (json.is_discarded()) throw InputError(fmt::format("{} is not valid JSON", name));
  return json;
}

std::string Dump(const Json& json) { return json.dump(-1, ' ', false, Json::error_handler_t::replace); }

std::string AsUtf8(std::string_view text) { return Json::parse(Dump(text)); }

}  // namespace driftless
