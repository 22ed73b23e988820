#pragma once

#include "server/live/live_actor.h"
#include "server/live/log.h"
#include "server/live/vision.h"
#include "server/live/whole_actor.h"
#include "server/record/roster.h"

namespace driftless {

// The actors who are streaming. Each keeps an id from 0 to kMostLiveActors - 1, also through a silence unless it is
// needed for someone else.
class LiveActors {
 public:
  using Sender = std::function<void(const ActorPose&, const Rigid3d& suit_from_hips)>;

  // `vision` is null without a camera. It, `config` and `roster` must outlive this. Throws InputError for a bad
  // profile.
  LiveActors(const ServerConfig& config, Vision* vision, Roster& roster, Sender send, const LogSink& log);

  // Sends what is due, or keeps what a stream that joins an actor has. Throws InputError, with a clause, if it refuses
  // the pose.
  void Add(const PoseOrigin& origin, VideoTime arrival, ActorPose actor);
  // Several times a second: ends the look-ahead of suits that have stopped, and logs what has changed.
  void Tick(VideoTime now);

  // The id for an output with room for one actor. It passes only to an actor who starts after that one has stopped,
  // or who had a lower id and returns.
  int lead() const { return lead_; }
  std::vector<ActorStatus> status() const;

 private:
  struct Member {
    const Traits* traits = nullptr;
    std::unique_ptr<LiveActor> actor;
    WholeActor whole;
    VideoTime last_heard, state_since;
    ActorStatus status;
    bool is_logged_as_seen = false;
  };

  int FindId(const PoseOrigin& origin, const std::string& given_name, VideoTime now) const;
  static bool IsSamePerson(const Member& member, const PoseOrigin& origin, const std::string& given_name);
  void Join(const PoseOrigin& origin, VideoTime arrival, const ActorPose& part);
  void Describe(Member& member, const PoseOrigin& origin, const ActorPose& actor, VideoTime now);
  std::string NameFor(const Member& member, const PoseOrigin& origin, const std::string& given_name,
                      VideoTime now) const;
  void Start(Member& member, const SharedRig& rig);
  void SendDue(Member& member, bool is_silent);
  void Note(LogLevel level, const Member& member, std::string_view predicate);

  const ServerConfig& config_;
  TraitBook traits_;
  Vision* vision_;
  Roster& roster_;
  Sender send_;
  LimitedLog log_;
  int lead_ = 0;
  std::map<std::size_t, bool> has_joined_;       // By suit, as it was last logged.
  std::array<Member, kMostLiveActors> members_;  // By id. Those without an actor are free.
};

}  // namespace driftless
