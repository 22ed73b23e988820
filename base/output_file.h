#pragma once

#include <filesystem>
#include <functional>
#include <iosfwd>
#include <optional>
#include <string>

#include "base/removal_on_signal.h"

namespace driftless {

// A file that appears whole or not at all. Write to `temporary_path()`, then commit; without that, nothing is left.
class OutputFile {
 public:
  // Creates the temporary file at once, so that an unwritable place is reported (InputError) before long work.
  explicit OutputFile(std::filesystem::path path);
  ~OutputFile();
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;

  const std::filesystem::path& path() const { return path_; }
  // Beside `path()` or the file that it links to, with the same extension. For a device or a pipe, which Commit()
  // writes into and never replaces, it is in the system's temporary folder.
  const std::filesystem::path& temporary_path() const { return temporary_path_; }

  // Fills the temporary file through a stream. Throws InputError if the disk does not take it all.
  void Write(const std::function<void(std::ostream&)>& write);
  void Append(std::string_view bytes);
  void Commit();

 private:
  std::filesystem::path path_;
  std::optional<std::filesystem::path> replaced_path_;  // `path_` after its links; none for a device or a pipe.
  std::filesystem::path temporary_path_;
  RemovalOnSignal removal_on_signal_;
};

// With its dot, as in ".png".
std::string LowerCaseExtension(const std::filesystem::path& path);

// Makes the signals that end the process remove the temporary files first, and ignores SIGXFSZ. For main() to call.
void RemoveUncommittedFilesOnSignals();

}  // namespace driftless
