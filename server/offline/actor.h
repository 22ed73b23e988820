#pragma once

#include "motion/output_file.h"
#include "server/offline/process.h"
#include "server/offline/solved_actor.h"
#include "tracking/learning/profile.h"
#include "tracking/search/survey.h"
#include "tracking/take_solver.h"

namespace driftless {

// One actor's inputs, outputs, and what each pass has made of them. Never moved: its parts refer to one another.
struct Actor {
  // Reads the inputs and opens the outputs. Throws InputError.
  Actor(const ActorOptions& actor_options, std::size_t actor_index, const ProcessOptions& shared);

  TimeOffset Offset() const { return aligned ? aligned->alignment.offset : *options.offset; }
  // From the solution, with its feet locked if the options say so.
  SolvedActor Finish(const ProcessOptions& shared);
  void Write(const SolvedActor& solved);
  void Commit();

  const ActorOptions& options;
  std::size_t index;
  std::optional<Profile> profile;
  SuitRecording suit;
  Performance performance;
  Belief belief;
  OutputFile out;
  std::optional<OutputFile> status_file, profile_file;

  std::optional<Survey> survey;
  std::optional<AlignmentResult> aligned;
  std::optional<TakeTracker> tracker;
  std::optional<TakeSolver> solver;
  std::optional<Solution> solution;
};

}  // namespace driftless
