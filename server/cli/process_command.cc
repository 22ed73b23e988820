#include "server/cli/process_command.h"

#include <fmt/core.h>

#include <chrono>
#include <cmath>
#include <ostream>

#include "motion/skeleton.h"
#include "server/cli/progress_bar.h"
#include "server/cli/report_line.h"

namespace driftless {
namespace {

constexpr double kNoteworthyGapS = 0.5;

double Seconds(TimeOffset offset) { return ToSeconds(offset.suit_start.time_since_epoch()); }

void PrintActor(const ActorOptions& options, const ActorSummary& summary, std::ostream& out) {
  const auto line = [&](std::string_view label, const std::string& text) { PrintLine(label, text, out); };
  const TrackingSummary& tracking = summary.tracking;
  out << fmt::format("Wrote {}\n", options.out.string());
  line("Time offset", fmt::format("{:.3f} s ({})", Seconds(summary.offset), options.offset ? "given" : "found"));
  line("Heading", fmt::format("{:.0f} degrees, from the suit's axes to the stage's",
                              std::remainder(ToDegrees(tracking.heading_rad), 360)));
  line("Seen in", fmt::format("{} of {} frames, with {:.0f} % of the outline matched", tracking.fixes, tracking.frames,
                              100 * tracking.mean_agreement));
  if (tracking.longest_gap_s > kNoteworthyGapS) {
    line("Warning",
         fmt::format("for {:.1f} s from {:.1f} s of the BVH, no frame shows the actor and the root follows the suit",
                     tracking.longest_gap_s, tracking.longest_gap_start_s));
  }
  if (summary.is_doubtful)
    line("Warning", "the poses fit poorly; check the background, the take and the time offset with --overlay");
  if (summary.rival_offset) {
    line("Warning",
         fmt::format("an offset of {:.3f} s fits almost as well; check with --overlay, or give --time-offset",
                     Seconds(*summary.rival_offset)));
  }
}

}  // namespace

void RunProcess(const ProcessOptions& options, std::ostream& out) {
  const auto start = std::chrono::steady_clock::now();
  const ProcessSummary summary = [&] {
    ProgressBar bar;
    return Process(options, [&](std::string_view task, double done) { bar.Show(task, done); });
  }();

  for (std::size_t index = 0; index < summary.actors.size(); ++index)
    PrintActor(options.actors[index], summary.actors[index], out);
  if (options.overlay) out << fmt::format("Wrote {}\n", options.overlay->string());
  if (summary.damaged_packets > 0) {
    out << fmt::format("Warning: {} is damaged; {} of its packets were passed over\n", options.video.string(),
                       summary.damaged_packets);
  }
  if (summary.video_ends_early)
    out << fmt::format("Warning: {} ends before its stated length\n", options.video.string());
  out << fmt::format("Took {:.1f} s. Back end: {}\n", ToSeconds(std::chrono::steady_clock::now() - start),
                     summary.backend);
}

}  // namespace driftless
