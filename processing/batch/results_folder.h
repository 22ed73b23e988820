#pragma once

#include <set>

#include "base/files.h"
#include "processing/batch/request.h"

namespace driftless {

// A folder that exists, a name that ends in a slash, or a new name without an extension.
bool NamesFolder(const std::filesystem::path& path);
// Those with this extension in any case, in order, without hidden ones. Throws InputError if there are none.
std::vector<std::filesystem::path> FilesIn(const std::filesystem::path& folder, std::string_view extension);
// Where batches keep what later calls need to know of the results in a folder.
std::filesystem::path NotesFolder(const std::filesystem::path& results);

// The folders that --out and the flags of the other outputs name, and the names of the files in them.
class ResultsFolder {
 public:
  // Throws UsageError if one of those flags names a file, or is repeated.
  explicit ResultsFolder(const ProcessRequest& request);

  const std::filesystem::path& path() const { return *out_; }
  // Throws InputError.
  void Create() const;

  // Returns `wanted`, or that with a number if it belongs to another owner in this call or in any other, be it earlier
  // or running. So takes of one name never replace or stand in for each other. Throws InputError.
  std::string Claim(const std::string& wanted, const std::string& owner);

  void Name(const std::string& stem, ActorOptions& actor) const;
  void Name(const std::string& stem, ProcessOptions& take) const;

 private:
  std::optional<std::filesystem::path> out_, statuses_, profiles_, reports_, overlays_;
  std::string extension_;
  std::set<std::string> claimed_;
};

}  // namespace driftless
