#include <gtest/gtest.h>

#include <random>

#include "server/http/origin.h"
#include "server/http/request_reader.h"
#include "server/http/target.h"
#include "server/http/token_guard.h"
#include "tests/server/http/client.h"

namespace driftless::http {
namespace {

constexpr int kRounds = 3000;

class Dice {
 public:
  std::size_t Below(std::size_t limit) { return engine_() % limit; }

  std::string Text(std::string_view alphabet, std::size_t longest) {
    std::string text(Below(longest + 1), ' ');
    for (char& letter : text) letter = alphabet[Below(alphabet.size())];
    return text;
  }

  std::string NonzeroBytes(std::size_t longest) {
    std::string bytes(Below(longest + 1), ' ');
    for (char& byte : bytes) byte = static_cast<char>(1 + Below(255));
    return bytes;
  }

  std::string Damaged(std::string text) {
    for (std::size_t edits = 1 + Below(3); edits > 0; --edits) {
      const std::size_t place = Below(text.size() + 1);
      const std::size_t length = Below(4);
      text.replace(place, length, Below(2) == 0 ? NonzeroBytes(2) : Text({"\r\n\r\n\0 \t:;,=\"0f", 14}, 3));
    }
    return text;
  }

 private:
  std::mt19937 engine_{7};
};

std::string HexByte(unsigned char byte) { return {"0123456789ABCDEF"[byte >> 4], "0123456789abcdef"[byte & 15]}; }

std::string PercentEncoded(std::string_view text) {
  std::string encoded;
  for (const char byte : text) encoded += '%' + HexByte(byte);
  return encoded;
}

std::string PostOf(const std::string& body, Dice& dice) {
  const std::string fields = "Cookie: a=1\r\nOrigin: http://localhost\r\nCookie: b=2\r\n";
  if (dice.Below(2) == 0) return RequestText("POST /echo", fields, body);
  std::string text = RequestText("POST /echo", fields + "Transfer-Encoding: chunked\r\n");
  for (std::size_t start = 0; start < body.size();) {
    const std::string chunk = body.substr(start, 1 + dice.Below(20));
    text.append(HexByte(chunk.size())).append(dice.Below(4) == 0 ? ";a=\"b\"\r\n" : "\r\n");
    text.append(chunk).append("\r\n");
    start += chunk.size();
  }
  return text + (dice.Below(2) == 0 ? "0\r\n\r\n" : "0\r\nOrigin: late\r\n\r\n");
}

struct Reading {
  std::optional<Head> head;
  std::optional<std::string> body;
  std::string rest;
};

Reading ReadInPieces(std::string_view text, Dice& dice) {
  RequestReader reader;
  Reading reading;
  const std::size_t longest = 1 + dice.Below(dice.Below(2) == 0 ? 4 : 300);
  while (!text.empty() && !reading.body) {
    const std::string_view piece = text.substr(0, 1 + dice.Below(longest));
    text.remove_prefix(piece.size());
    reading.rest += piece;
    if (!reading.head) reading.head = reader.ReadHead(reading.rest);
    if (reading.head) reading.body = reader.ReadBody(reading.rest);
  }
  reading.rest += text;
  return reading;
}

TEST(RequestReaderTest, ReadsOneRequestHoweverItIsCut) {
  Dice dice;
  for (int round = 0; round < kRounds; ++round) {
    const std::string body = dice.Text("\r\n0a", 60);
    const std::string next = dice.Below(2) == 0 ? "" : RequestText("GET /next");
    const std::string text = PostOf(body, dice) + next;
    const Reading reading = ReadInPieces(text, dice);
    ASSERT_TRUE(reading.body == body && reading.rest == next) << text;
    ASSERT_EQ(reading.head->target, "/echo");
    ASSERT_EQ(reading.head->origin.value_or(""), "http://localhost");
    ASSERT_EQ(reading.head->cookies, "a=1;b=2;");
  }
}

TEST(RequestReaderTest, ReadsOrRefusesDamagedRequests) {
  Dice dice;
  int refused = 0;
  for (int round = 0; round < kRounds; ++round) {
    const std::string text = dice.Damaged(PostOf(dice.Text("\r\n0a", 30), dice));
    Reading reading;
    const int status = RefusalOf([&] { reading = ReadInPieces(text, dice); });
    ASSERT_TRUE(status == 0 || status == 400 || status == 413) << text;
    ASSERT_TRUE(text.ends_with(reading.rest)) << text;
    if (reading.head) {
      ASSERT_EQ((reading.head->target + reading.head->host).find_first_of("\r\n\0", 0, 3), std::string::npos) << text;
    }
    if (status != 0) ++refused;
  }
  EXPECT_GT(refused, kRounds / 10);
  EXPECT_LT(refused, kRounds * 9 / 10);
}

TEST(TargetTest, DecodesWhatWasEncoded) {
  Dice dice;
  for (int round = 0; round < kRounds; ++round) {
    Target made;
    std::string text;
    for (std::size_t count = 1 + dice.Below(4); count > 0; --count) {
      text += '/' + PercentEncoded(made.segments.emplace_back(dice.NonzeroBytes(5)));
    }
    for (std::size_t count = dice.Below(3); count > 0; --count) made.query[dice.NonzeroBytes(3)] = dice.NonzeroBytes(5);
    text += '?';
    for (const auto& [key, value] : made.query) text += PercentEncoded(key) + '=' + PercentEncoded(value) + '&';
    const Target parsed = ParseTarget(text);
    ASSERT_TRUE(parsed.segments == made.segments && parsed.query == made.query) << text;
  }
}

TEST(TargetTest, SplitsAtEachPlainSlashOrRefuses) {
  for (const char* text : {"", "a", "/%", "/%4", "/%4g", "/%-1", "/%+1", "/%00", "/?a=%00", "/?a=1&%61=2"}) {
    EXPECT_EQ(RefusalOf([&] { ParseTarget(text); }), 400) << text;
  }
  Dice dice;
  for (int round = 0; round < kRounds; ++round) {
    const std::string text = '/' + dice.Text("//?&=%+.22F0\xFF", 10);
    Target target;
    if (RefusalOf([&] { target = ParseTarget(text); }) != 0) continue;
    ASSERT_EQ(std::ssize(target.segments), std::ranges::count(text.substr(0, text.find('?')), '/')) << text;
  }
}

TEST(AuthorityTest, TakesOnlyANameAndAPort) {
  EXPECT_EQ(ParseAuthority("Studio.Local.:8470").value().name, "studio.local");
  EXPECT_EQ(ParseAuthority("[::1]:8470").value().port, "8470");
  for (const char* text : {"", ".", ":80", "::1", "[]", "[::1", "[::1]x", "[127.0.0.1]", "[::g]", "a:123456", "a b"}) {
    EXPECT_FALSE(ParseAuthority(text)) << text;
  }
  Dice dice;
  for (int round = 0; round < 10 * kRounds; ++round) {
    const std::string text = dice.Text("[]::..1aB-@/ \xE9", 7);
    const std::optional<Authority> authority = ParseAuthority(text);
    if (!authority) continue;
    ASSERT_FALSE(authority->name.empty()) << text;
    ASSERT_EQ(authority->name.find_first_not_of(text[0] == '[' ? ":.1ab" : ".1ab-"), std::string::npos) << text;
    ASSERT_EQ(authority->port.find_first_not_of('1'), std::string::npos) << text;
    ASSERT_FALSE(text[0] != '[' && IsLoopbackNumber(authority->name)) << text;
  }
}

TEST(CookieTest, FindsTheFirstOfExactlyThatName) {
  Dice dice;
  for (int round = 0; round < kRounds; ++round) {
    std::string cookies;
    std::optional<std::string> first;
    for (std::size_t count = dice.Below(6); count > 0; --count) {
      const std::string name = dice.Text("ab", 3);
      const std::string value = dice.Text("ab=\"", 4);
      if (name == "ab" && !first) first = value;
      cookies.append(dice.Text(" \t;", 2)).append(name).append("=").append(value).append(";");
    }
    ASSERT_TRUE(FindCookie(cookies, "ab") == first) << cookies;
    ASSERT_EQ(FindCookie(dice.Damaged(cookies), "ab").value_or("").find(';'), std::string::npos);
  }
}

}  // namespace
}  // namespace driftless::http
