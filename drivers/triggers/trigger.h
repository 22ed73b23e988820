// What a record trigger is set to, and what it tells of itself.
#pragma once

#include <array>

#include "drivers/net/address.h"

namespace driftless {

enum class TriggerDialect { kVicon, kMotive, kQualisys, kXsens, kRokoko };

struct TriggerProtocol {
  TriggerDialect dialect;
  std::string_view name;
  int usual_port;
  bool usually_listens;  // An optical system leads, and a suit's software follows.
};

inline constexpr std::array<TriggerProtocol, 5> kTriggerProtocols = {{
    {TriggerDialect::kVicon, "vicon", 30, true},
    {TriggerDialect::kMotive, "motive", 1512, true},
    {TriggerDialect::kQualisys, "qualisys", 8989, true},
    {TriggerDialect::kXsens, "xsens", 6004, false},
    {TriggerDialect::kRokoko, "rokoko", 14053, false},
}};

struct TriggerOptions {
  bool uses_http() const { return !listens && protocol.dialect == TriggerDialect::kRokoko; }

  TriggerProtocol protocol = kTriggerProtocols[0];
  Address address;
  bool listens = false;          // Else it tells the address of each take.
  std::string only_from;         // The one host to accept, or empty for any.
  std::string api_key = "1234";  // Rokoko Studio's default. A secret.
};

struct TriggerStatus {
  int port = 0;              // That it listens on, once it does.
  long obeyed = 0;           // Starts and stops that came in.
  long ignored = 0;          // Repeats, echoes, and those that found nothing to do.
  long refused = 0;          // Messages that are unreadable, unwelcome, or one too many.
  long missed = 0;           // Datagrams that the system dropped.
  long sent = 0;             // Starts and stops that went out, and that were confirmed where the protocol does so.
  long failures = 0;         // To send one, or to open the port.
  std::string last_refusal;  // A clause.
  std::string trouble;       // The sentence of the last failure, until a take goes well or the port opens.
};

}  // namespace driftless
