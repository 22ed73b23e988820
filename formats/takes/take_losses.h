#pragma once

#include <map>

#include "formats/takes/mcap_scanner.h"
#include "formats/takes/take_reader.h"

namespace driftless::take_format {

// Gathers what a take lacks, or what could not be read of it, in bounded memory, and words it.
class Losses {
 public:
  // `reached` is the latest time that was read before it.
  void AddDamage(const mcap::Piece& piece, Duration reached);
  void AddRefusal(std::string_view clause);
  // Of an actor's suit, by number, or of a camera. A long wait since the one before is a loss, unless damage explains
  // it.
  void AddSample(int source, VideoTime time);
  static int SourceOf(int camera) { return ~camera; }

  // For TakeSummary::losses. The rest of the summary is complete.
  std::vector<std::string> Clauses(const TakeSummary& summary, bool is_closed, bool has_header) const;

 private:
  struct Damage {
    mcap::Piece::Kind kind;
    std::uint64_t size;
    mcap::TimeSpan times;
    Duration reached;
  };

  struct Silence {
    int source;
    VideoTime from, to;
  };

  static std::string Clause(const Damage& damage, const TakeSummary& summary);
  void AddSilences(const TakeSummary& summary, bool is_closed, std::vector<std::string>& clauses) const;

  std::vector<Damage> damage_;
  std::vector<Silence> silences_;
  std::map<int, VideoTime> last_samples_;  // Of each source, since the last damage.
  long further_damage_ = 0, further_silences_ = 0, refusals_ = 0;
  std::string first_refusal_;
};

}  // namespace driftless::take_format
