#include "formats/json/json.h"

#include <gtest/gtest.h>

#include "base/error.h"

namespace driftless {
namespace {

// A parser that looks through a list again for each of its objects would take an hour.
TEST(Json, ReadsALongListOfObjects) {
  constexpr std::size_t kCount = 1'500'000;
  EXPECT_EQ(ParseJson(Json(kCount, Json::object()).dump(), "the list", 1).size(), kCount);
}

TEST(Json, LimitsNestingExactly) {
  EXPECT_EQ(ParseJson(R"({"a":[1,[]]})", "it", 2)["a"][0], 1);
  EXPECT_THROW(ParseJson(R"({"a":[1,[2]]})", "it", 2), InputError);
  EXPECT_THROW(ParseJson(std::string(200'000, '[') + std::string(200'000, ']'), "it", 2), InputError);
}

}  // namespace
}  // namespace driftless
