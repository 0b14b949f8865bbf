#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "golden/against/baseline.hpp"
#include "golden/orphans.hpp"
#include "golden/suite.hpp"
#include "jobs/inputs/scene_cache.hpp"
#include "jobs/plan/findings.hpp"
#include "jobs/plan/write_guard.hpp"

namespace offstage::golden {

/// Runs single tests, on any number of workers. Each way fills in the rest of a result that has its name and paths, and
/// fails by throwing.
class Examiner {
 public:
  /// All outlive it. `baseline` is null without --against.
  Examiner(const TestRequest& request, const Suite& suite, const Baseline* baseline, const jobs::WriteGuard& guard,
           jobs::Findings& findings, int workers);

  /// With its golden. If it has none, `former` may be the one that it had under another name.
  void compare_with_golden(const Test& test, const LeftGolden* former, jobs::FrameWorker& worker, TestResult& result);
  void compare_with_revision(const Test& test, jobs::FrameWorker& worker, TestResult& result);

 private:
  struct Golden {
    Bytes file;  ///< Empty if it was drawn from a revision.
    image::StraightBitmap pixels;
  };

  /// A test's picture, until its worker draws another.
  struct Drawn {
    std::shared_ptr<const scene::Scene> scene;  ///< Null for an atlas's frame that is only copied.
    std::shared_ptr<const image::Pixels> copied;
    const image::Bitmap* bitmap = nullptr;
    std::vector<Diagnostic> warnings;
  };

  Drawn draw(const Suite& suite, jobs::SceneCache& scenes, const Test& test, jobs::FrameWorker& worker) const;
  Drawn draw(const Test& test, jobs::FrameWorker& worker);
  image::Tolerance tolerance_of(const Drawn& drawn) const;
  /// Nothing if there is none, or if it is damaged and the run will replace it.
  std::optional<Golden> read_golden(const Test& test, const std::filesystem::path& path);
  void warn(const Test& test, Diagnostic warning);
  /// Throws if writing the golden would lose anything but an earlier golden.
  void check_writable(const Test& test, const Golden* earlier) const;
  void write_golden(const Test& test, const Drawn& drawn, ByteView png, jobs::FrameWorker& worker);
  Record record_of(const Test& test, const Drawn& drawn, jobs::FrameWorker& worker) const;
  /// Says why the pictures differ, and hands them to the reports. With no golden, there is only the one.
  void show_difference(const Test& test, const Drawn& drawn, std::optional<Golden> golden,
                       const std::function<FoundRecord(const Golden&)>& earlier_record, jobs::FrameWorker& worker,
                       TestResult& result) const;

  const TestRequest& request_;
  const Suite& suite_;
  const Baseline* baseline_;
  const jobs::WriteGuard& guard_;
  jobs::Findings& findings_;
  jobs::SceneCache scenes_;
  std::optional<jobs::SceneCache> revision_scenes_;
};

}  // namespace offstage::golden
