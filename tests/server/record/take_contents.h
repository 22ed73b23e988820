#pragma once

#include <gmock/gmock.h>

#include "formats/takes/take_reader.h"

namespace driftless {

template <typename Record>
std::vector<Record> All(const TakeCursor<Record>& next) {
  std::vector<Record> records;
  while (std::optional<Record> record = next()) records.push_back(std::move(*record));
  return records;
}

// For a record of any kind.
MATCHER_P(IsAt, time, "") { return arg.time == VideoTime(time); }

}  // namespace driftless
