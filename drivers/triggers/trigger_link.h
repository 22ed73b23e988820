#pragma once

#include <atomic>
#include <mutex>
#include <thread>

#include "drivers/net/datagrams.h"
#include "drivers/net/hosts.h"
#include "drivers/triggers/capture_message.h"

namespace driftless {

// A start or a stop that has come in.
struct TriggerCall {
  CaptureMessage message;
  Address sender;
};

// Both are called on the link's own thread.
struct TriggerEvents {
  std::function<void(TriggerCall)> on_call;  // Each must be settled.
  std::function<void(const std::string& sentence, bool is_trouble)> on_note;
};

// One [[trigger]], on a thread of its own, so that no name server, silent peer or flood holds up anything else. Only
// the constructor and the destructor wait, and nothing throws for the network's sake.
class TriggerLink {
 public:
  static constexpr int kMostWaiting = 32;  // Calls that are not settled, or messages that are not sent.

  TriggerLink(TriggerOptions options, TriggerEvents events);
  // A stop that is waiting is still sent.
  ~TriggerLink();

  const TriggerOptions& options() const { return options_; }
  TriggerStatus status() const;

  // For one that sends.
  void Tell(const CaptureMessage& message);
  // For one that listens. `is_granted` says that the server now records, or does not, as the call has asked.
  void Settle(const TriggerCall& call, bool is_obeyed, bool is_granted);

 private:
  void Open();
  void Take(const Address& sender, std::string_view datagram);
  void Answer(const Address& sender, CaptureMessage::Verb verb, bool is_granted);
  void Deliver(const CaptureMessage& message);
  void Refuse(const Address& sender, const std::string& reason);
  void Fail(const std::string& sentence);
  void Change(const std::function<void(TriggerStatus&)>& change);

  const TriggerOptions options_;
  const TriggerEvents events_;
  std::atomic<int> waiting_ = 0;
  std::atomic<bool> is_closing_ = false;
  mutable std::mutex mutex_;  // Guards the status.
  TriggerStatus status_;
  EventLoop loop_;

  // The thread's own.
  HostFilter senders_;
  std::optional<DatagramInlet> inlet_;
  std::string next_name_;  // From Xsens's CaptureName.
  bool has_start_failed_ = false;
  std::thread thread_;
};

}  // namespace driftless
