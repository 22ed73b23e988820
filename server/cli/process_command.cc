#include "server/cli/process_command.h"

#include <fmt/core.h>

#include <chrono>
#include <ostream>

#include "server/cli/progress_bar.h"
#include "server/cli/report_line.h"

namespace driftless {

void RunProcess(const ProcessOptions& options, std::ostream& out) {
  const auto start = std::chrono::steady_clock::now();
  const ProcessSummary summary = [&] {
    ProgressBar bar;
    return Process(options, [&](std::string_view task, double done) { bar.Show(task, done); });
  }();

  const auto print_name = [&](const std::optional<std::filesystem::path>& file) {
    if (file) out << fmt::format("Wrote {}\n", file->string());
  };
  for (std::size_t index = 0; index < summary.actors.size(); ++index) {
    print_name(options.actors[index].out);
    for (const auto& [label, text] : summary.actors[index]) PrintLine(label, text, out);
    print_name(options.actors[index].status);
    print_name(options.actors[index].saved_profile);
  }
  print_name(options.overlay);
  print_name(options.report);
  for (const auto& [label, text] : summary.footage) out << fmt::format("{}: {}\n", label, text);
  out << fmt::format("Took {:.1f} s. Back end: {}\n", ToSeconds(std::chrono::steady_clock::now() - start),
                     summary.backend);
}

}  // namespace driftless
