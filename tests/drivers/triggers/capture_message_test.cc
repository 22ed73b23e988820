#include "drivers/triggers/capture_message.h"

#include <gmock/gmock.h>

#include <random>

#include "base/error.h"
#include "formats/json/json.h"

namespace driftless {
namespace {

using namespace std::string_literals;
using enum CaptureMessage::Verb;
using testing::FieldsAre;

const std::string kViconStart =
    R"(<?xml version="1.0" encoding="UTF-8" standalone="no"?><CaptureStart><Name VALUE="Zo&#235; &amp; Bo"/>)"
    R"(<Notes VALUE="fast "/><DatabasePath VALUE="D:/a"/><Delay VALUE="33"/><PacketID VALUE="4711"/></CaptureStart>)"
    "\0"s;

TEST(CaptureMessage, ReadsEachVendorsForm) {
  EXPECT_THAT(ReadCaptureMessage(kViconStart), FieldsAre(kStart, false, "Zoë & Bo", "fast", "", 4711, true, ""));
  EXPECT_THAT(ReadCaptureMessage("<CaptureStart>\r\n <Timecode VALUE='1 2 3 4'/><Name VALUE='R&D\xE9'/>"
                                 "<PacketID VALUE='0'/></CaptureStart>\0\xCC<\xCC"s),
              FieldsAre(kStart, false, "R&D", "", "1 2 3 4", std::nullopt, true, ""));
  EXPECT_THAT(
      ReadCaptureMessage("\xEF\xBB\xBF<CaptureStop RESULT='CANCEL'><TimeCode VALUE='00:00:00:00'/></CaptureStop>"),
      FieldsAre(kStop, false, "", "", "", std::nullopt, true, ""));
  EXPECT_EQ(ReadCaptureMessage("<CaptureName><Name VALUE='a'/><Take VALUE='007'/></CaptureName>").name, "a-007");
  EXPECT_EQ(ReadCaptureMessage("<CaptureStart><Notes>slow</Notes></CaptureStart>").notes, "slow");
  EXPECT_THAT(ReadCaptureMessage("<CaptureStartAck Result='FALSE' Reason='No suit'/>"),
              FieldsAre(kStart, true, "", "", "", std::nullopt, false, "No suit"));
  EXPECT_TRUE(ReadCaptureMessage("<CaptureNameAck Success='True'/>").is_granted);
  EXPECT_EQ(ReadCaptureMessage("<CaptureComplete><Name VALUE='a'/></CaptureComplete>").verb, kOther);
}

TEST(CaptureMessage, WritesEachVendorsForm) {
  const std::string head = R"(<?xml version="1.0" encoding="UTF-8" standalone="no"?>)";
  EXPECT_EQ(
      WriteCaptureMessage({.verb = kStop, .name = "a", .packet_id = 7}, TriggerDialect::kVicon),
      head + R"(<CaptureStop RESULT="SUCCESS"><Name VALUE="a"/><Delay VALUE="0"/><PacketID VALUE="7"/></CaptureStop>)" +
          '\0');
  EXPECT_EQ(WriteCaptureMessage({.verb = kStart, .name = "a", .packet_id = 7}, TriggerDialect::kMotive),
            head + R"(<CaptureStart><Name VALUE="a"/><Notes VALUE=""/><Description VALUE=""/>)"
                   R"(<TimeCode VALUE="00:00:00:00"/><PacketID VALUE="7"/></CaptureStart>)");
  EXPECT_EQ(WriteCaptureMessage({.verb = kName, .name = "\"/><a&"}, TriggerDialect::kXsens),
            R"(<CaptureName><Name VALUE="&quot;/>&lt;a&amp;"/></CaptureName>)");
  EXPECT_EQ(WriteCaptureMessage({.verb = kStart, .name = "a"}, TriggerDialect::kXsens),
            "<CaptureStart></CaptureStart>");
  EXPECT_EQ(WriteCaptureMessage({.verb = kStop, .is_answer = true}, TriggerDialect::kXsens),
            R"(<CaptureStopAck Result="TRUE"/>)");
}

TEST(CaptureMessage, KeepsToItsLimits) {
  EXPECT_THROW(ReadCaptureMessage(""), InputError);
  EXPECT_THROW(ReadCaptureMessage("<CaptureStart>"), InputError);
  EXPECT_THROW(ReadCaptureMessage("<CaptureStart/>" + std::string(kLargestCaptureMessage, ' ')), InputError);
  std::string nested;
  while (nested.size() + 7 <= kLargestCaptureMessage) nested.insert(0, "<a>").append("</a>");
  EXPECT_EQ(ReadCaptureMessage(nested).verb, kOther);
  EXPECT_EQ(
      ReadCaptureMessage("<!DOCTYPE a [<!ENTITY e 'long'>]><CaptureStart><Name VALUE='&e;'/></CaptureStart>").name,
      "&e;");
  const std::string name(127, 'a');
  EXPECT_EQ(ReadCaptureMessage("<CaptureStart><Name VALUE='" + name + "ë'/></CaptureStart>").name, name);
}

TEST(CaptureMessage, AnyNameComesBackAsItWas) {
  const std::vector<std::string> pieces = {"a", "\"", "'", "<", ">", "&", "&amp;", "]]>", "ë", "左", "/>", "-- x"};
  std::mt19937 random(1);
  for (int round = 0; round < 2000; ++round) {
    CaptureMessage message{.verb = round % 2 == 0 ? kStart : kStop, .packet_id = 1 + random() % 99999};
    for (auto count = random() % 12; count > 0; --count) message.name += pieces[random() % pieces.size()];
    ASSERT_THAT(ReadCaptureMessage(WriteCaptureMessage(message, kTriggerProtocols[round % 3].dialect)),
                FieldsAre(message.verb, false, message.name, "", "", message.packet_id, true, ""));
  }
}

TEST(CaptureMessage, DamageGivesARefusalOrValidText) {
  std::mt19937 random(2);
  int read = 0;
  for (int round = 0; round < 10000; ++round) {
    std::string bytes = kViconStart;
    for (auto count = 1 + random() % 3; count > 0; --count)
      bytes.replace(random() % bytes.size(), random() % 3, random() % 3, static_cast<char>(random()));
    try {
      const CaptureMessage message = ReadCaptureMessage(bytes);
      ASSERT_EQ(AsUtf8(message.name + message.notes), message.name + message.notes);
      ++read;
    } catch (const InputError& refusal) {
      ASSERT_THAT(refusal.what(), testing::StartsWith("it is not XML"));
    }
  }
  EXPECT_GT(read, 1000);
}

}  // namespace
}  // namespace driftless
