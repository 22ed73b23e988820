#include "drivers/net/address.h"

#include <gmock/gmock.h>

#include <random>

#include "base/error.h"

namespace driftless {
namespace {

TEST(AddressTest, ReadsWhatUsersType) {
  EXPECT_EQ(ParseAddress("0.0.0.0:9763"), (Address{"0.0.0.0", 9763}));
  EXPECT_EQ(ParseAddress(" suit-pc.local:65535\t"), (Address{"suit-pc.local", 65535}));
  EXPECT_EQ(ParseAddress("[fe80::1%eth0]:7"), (Address{"fe80::1%eth0", 7}));
  EXPECT_EQ(ParseAddress("39539"), (Address{"127.0.0.1", 39539}));
}

TEST(AddressTest, NamesTheCauseOfARefusal) {
  for (const auto& [text, cause] : std::map<std::string, std::string>{{"", "no port"},
                                                                      {"127.0.0.1", "no port"},
                                                                      {"localhost:", "no port"},
                                                                      {"[::1]", "no port"},
                                                                      {":9763", "no host"},
                                                                      {"::1:9763", "[::1]:9763"},
                                                                      {"udp://a:1", "URL"},
                                                                      {"a b:1", "no valid host"},
                                                                      {"a\x1b:1", R"('a\x1B:1')"},
                                                                      {"65536", "65535"},
                                                                      {"a:-1", "65535"},
                                                                      {"a:99999999999999999999", "65535"}}) {
    EXPECT_THAT(std::bind_front(ParseAddress, text), testing::ThrowsMessage<InputError>(testing::HasSubstr(cause)))
        << text;
  }
}

TEST(AddressTest, WritesBackWhateverItAccepts) {
  const std::array<std::string_view, 10> pieces = {"[", "]", ":", ":", "::1", "80", "7", "a.b", " ", "\xff"};
  std::mt19937 random(1);
  int accepted = 0;
  for (int trial = 0; trial < 5000; ++trial) {
    std::string text;
    for (auto count = random() % 6; count > 0; --count) text += pieces[random() % pieces.size()];
    Address address;
    try {
      address = ParseAddress(text);
    } catch (const InputError&) {
      continue;
    }
    ++accepted;
    EXPECT_EQ(ParseAddress(address.ToString()), address) << text;
  }
  EXPECT_GT(accepted, 100);
}

}  // namespace
}  // namespace driftless
