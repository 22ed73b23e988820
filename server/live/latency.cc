#include "server/live/latency.h"

#include <cmath>
#include <numeric>

namespace driftless {

void LatencyCounts::Add(Duration latency) {
  ++counts[std::ranges::lower_bound(kBoundsMs, 1000 * ToSeconds(latency)) - kBoundsMs.begin()];
  sum += latency;
  worst = std::max(worst, latency);
}

std::optional<double> LatencyCounts::QuantileMs(double share, const LatencyCounts& earlier) const {
  const long total =
      std::reduce(counts.begin(), counts.end()) - std::reduce(earlier.counts.begin(), earlier.counts.end());
  if (total <= 0) return std::nullopt;
  double rank = share * total;
  for (std::size_t bin = 0; bin < kBoundsMs.size(); ++bin) {
    const long count = counts[bin] - earlier.counts[bin];
    if (count > 0 && rank <= count) return std::lerp(bin == 0 ? 0 : kBoundsMs[bin - 1], kBoundsMs[bin], rank / count);
    rank -= count;
  }
  return 1000 * ToSeconds(worst);
}

}  // namespace driftless
