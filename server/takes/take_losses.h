#pragma once

#include "server/takes/mcap_scanner.h"
#include "server/takes/take_reader.h"

namespace driftless::take_format {

// Gathers what could not be read of a take, in bounded memory, and words it.
class Losses {
 public:
  // `reached` is the latest time that was read before it.
  void AddDamage(const mcap::Piece& piece, Duration reached);
  void AddRefusal(std::string_view clause);

  // For TakeSummary::losses. The rest of the summary is complete.
  std::vector<std::string> Clauses(const TakeSummary& summary, bool is_closed, bool has_header) const;

 private:
  struct Damage {
    mcap::Piece::Kind kind;
    std::uint64_t size;
    mcap::TimeSpan times;
    Duration reached;
  };

  static std::string Clause(const Damage& damage, const TakeSummary& summary);

  std::vector<Damage> damage_;
  long further_damage_ = 0, refusals_ = 0;
  std::string first_refusal_;
};

}  // namespace driftless::take_format
