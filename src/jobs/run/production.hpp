#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <set>
#include <vector>

#include "jobs/plan/survey.hpp"
#include "jobs/run/ledger.hpp"
#include "jobs/run/still_maker.hpp"

namespace offstage::jobs {

/// Makes files of a plan on the workers, and knows what became of each.
class Production {
 public:
  enum class Outcome : std::uint8_t { none, written, skipped, failed };

  /// The references outlive it.
  Production(const Plan& plan, const RenderRequest& request, Survey survey, Workers& workers, Findings& findings);

  /// Makes those of `files`, which rise, that are not up to date.
  void make(std::vector<std::int64_t> files, const Progress& progress);

  Outcome outcome_of(std::int64_t file) const { return outcomes_[static_cast<std::size_t>(file)]; }
  /// For a file that was written or skipped.
  PixelSize size_of(std::int64_t file) const { return sizes_[static_cast<std::size_t>(file)]; }
  /// For a file that failed.
  std::int64_t failed_frame(std::int64_t file) const { return failed_frames_.at(file); }

 private:
  /// What a worker holds while it makes pictures of one subject that needs no renderer.
  struct Still {
    StillMaker::Source source;
    std::shared_ptr<const image::Pixels> pixels;
  };

  /// The result is valid until `worker` or `still` is next used.
  const image::Bitmap& picture_of(const Task& task, FrameWorker& worker, Still& still);
  void make_still(std::int64_t file, FrameWorker& worker, Still& still);
  Digest recipe_of(std::int64_t file) const;

  void skip_what_is_up_to_date(std::vector<std::int64_t>& files);
  void make_stills(const std::vector<std::int64_t>& files);
  void stream_stills(const Schedule& schedule);
  std::set<std::int64_t> likely_opaque(const std::vector<std::int64_t>& files);
  void make_movies(std::vector<std::int64_t> files);
  bool is_flawed(const Task& task);
  void count_picture();
  bool goes_on_after(const Error& error) const;
  void fail(std::int64_t file, const Task& task, const Error& error);

  const Plan& plan_;
  const RenderRequest& request_;
  image::EncodeOptions encoding_;
  std::vector<Digest> sources_;
  std::vector<Digest> machines_;
  SceneCache scenes_;
  StillMaker stills_;
  Workers& workers_;
  Findings& findings_;
  std::optional<Ledger> ledger_;
  std::vector<Outcome> outcomes_;
  std::vector<PixelSize> sizes_;
  Progress progress_;
  std::int64_t total_ = 0;

  std::mutex mutex_;  ///< Guards what follows.
  std::map<std::int64_t, std::int64_t> failed_frames_;
  std::set<std::int64_t> flawed_subjects_;  ///< Those whose picture had a warning.
  std::int64_t done_ = 0;
};

}  // namespace offstage::jobs
