#pragma once

#include <set>
#include <span>

#include "base/files.h"
#include "processing/request.h"
#include "processing/results/job.h"

namespace driftless {

// A folder that exists, a name that ends in a slash, or a new name without an extension.
bool NamesFolder(const std::filesystem::path& path);
// Those with one of these extensions in any case, in order, without hidden ones. Throws InputError if there are none.
std::vector<std::filesystem::path> FilesIn(const std::filesystem::path& folder,
                                           const std::vector<std::string_view>& extensions);
// The files that are named, and those in the folders that are. Each comes once, however often it is named.
Paths ListFiles(const Paths& named, const std::vector<std::string_view>& extensions);
// Where batches keep what later calls need to know of the results in a folder.
std::filesystem::path NotesFolder(const std::filesystem::path& results);

// The store of a batch: the folders that --out and the flags of the other outputs name.
class ResultsFolder : public ResultStore {
 public:
  // Throws UsageError if one of those flags names a file, or is repeated.
  explicit ResultsFolder(const ProcessRequest& request);

  const std::filesystem::path& path() const { return *out_; }
  // Throws InputError.
  void Create() const;

  // Returns `wanted`, or that with a number if it belongs to another owner in this call or in any other, be it earlier
  // or running. So takes of one name never replace or stand in for each other. Throws InputError.
  std::string Claim(const std::string& wanted, const std::string& owner);
  // A file as an owner. It is relative, so that it holds when the whole project is moved.
  std::string AsOwner(const std::filesystem::path& input) const;

  void Name(const std::string& stem, ActorOptions& actor) const;
  void Name(const std::string& stem, ProcessOptions& take) const;

  // For named jobs, from any thread.
  void Prepare(Job& job) override;
  void Keep(Job& job) override;

 private:
  std::optional<std::filesystem::path> out_, statuses_, profiles_, reports_, overlays_;
  std::string extension_;
  std::set<std::string> claimed_;
};

// Throws UsageError if a job would write over an input of any job, or over another output.
void RefuseCollisions(std::span<const Job> jobs);
// Fails the jobs whose result would replace a file that no batch wrote, such as a suit's own export.
void SpareForeignFiles(std::span<Job> jobs);
// Skips the jobs whose outputs all exist, and whose inputs are neither newer nor of another size. They get the row that
// they had then.
void SkipFinished(std::span<Job> jobs);

}  // namespace driftless
