#pragma once

#include <list>

#include "server/live/log.h"
#include "server/live/stand_in.h"
#include "server/live/status.h"

namespace driftless {

// Lets an actor's poses through at no more than a rate on average, as evenly as their own times allow.
class RateLimit {
 public:
  bool Admits(double time_s, double rate_hz);

 private:
  double due_s_ = -HUGE_VAL;
};

// Where poses go, on the loop's thread.
class LiveOutputs {
 public:
  // Takes the ports. `configs` must outlive this. Throws InputError.
  LiveOutputs(std::span<const OutputConfig> configs, EventLoop& loop, const LogSink& log);

  // `lead` is the id for an output with room for one actor.
  void Send(const ActorPose& actor, int lead);
  void SetCamera(const std::optional<Camera>& camera);
  // Logs the outputs whose actor is none of these.
  void ReportAbsences(const std::vector<ActorStatus>& actors);
  std::vector<OutputStatus> status() const;

 private:
  struct Output {
    Output(const OutputConfig& given, std::size_t number, EventLoop& loop, const LogSink& log);
    void Send(const ActorPose& actor);

    const OutputConfig& config;
    LimitedLog notes;
    std::optional<StandIn> stand_in;
    std::optional<PoseSender> sender;
    std::array<RateLimit, kMostLiveActors> limits;
    bool has_told_of_others = false, has_told_of_absence = false;
    std::optional<int> lead;  // That it carried last, if it has room for one actor.
  };

  std::list<Output> outputs_;
};

}  // namespace driftless
