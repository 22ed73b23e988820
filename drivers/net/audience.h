#pragma once

#include <list>
#include <set>

#include "drivers/net/backlog.h"
#include "drivers/net/connection.h"
#include "drivers/net/pose_sender.h"

namespace driftless {

// The TCP clients of one sender: those that it accepts, or the one that it connects to.
class Audience {
 public:
  // `counts` must outlive this. Throws InputError.
  Audience(EventLoop& loop, const Link& link, SenderCounts& counts, OnNote on_note);

  int port() const { return listener_ ? listener_->port() : 0; }
  int size() const { return static_cast<int>(clients_.size()); }
  int CountWaitingPoses() const;

  // Makes every client due for the actor's description.
  void Forget(int actor);
  // Call it before each Send(): clients that are too far behind lose their backlog here.
  bool NeedsDescription(int actor);
  // The description goes to those that need it.
  void Send(int actor, const Messages& description, const Messages& pose);

 private:
  struct Client {
    Connection connection;
    Backlog backlog;
    std::set<int> known_actors;
    long lost = 0;
    bool awaits_room = false;
    bool may_be_gone = false;  // It has closed its side, and only a write will show whether it still reads.
  };

  void Admit(Connection connection);
  void Pump(Client& client);
  void Remove(const Client& client);

  SenderCounts& counts_;
  OnNote on_note_;
  std::list<Client> clients_;
  bool has_told_full_ = false;
  std::optional<Listener> listener_;
  std::optional<Dialler> dialler_;
};

}  // namespace driftless
