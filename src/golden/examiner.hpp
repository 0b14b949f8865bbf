#pragma once

#include <memory>
#include <optional>
#include <string>

#include "golden/record/record.hpp"
#include "golden/suite.hpp"
#include "golden/test_run.hpp"
#include "jobs/inputs/scene_shelf.hpp"
#include "jobs/plan/write_guard.hpp"

namespace offstage::golden {

/// Runs single tests, on any number of workers.
class Examiner {
 public:
  /// All four outlive it.
  Examiner(const TestRequest& request, const jobs::Batch& batch, const jobs::WriteGuard& guard,
           jobs::Findings& findings, int workers)
      : request_(request), batch_(batch), guard_(guard), findings_(findings), shelf_(batch, {}, 2 * workers) {}

  /// Fills in the rest of a result that has its name and paths. It fails by throwing.
  void examine(const Test& test, jobs::FrameWorker& worker, TestResult& result);

 private:
  struct Golden {
    Bytes file;
    image::StraightBitmap pixels;
  };

  /// Nothing if there is none, or if it is damaged and the run will replace it.
  std::optional<Golden> read_golden(const Test& test);
  void warn(const Test& test, Diagnostic warning);
  /// Throws if writing the golden would lose anything but an earlier golden.
  void check_writable(const Test& test, const std::optional<Golden>& earlier) const;
  Record record_of(const Test& test, const scene::Scene* scene, const image::Bitmap& pixels,
                   jobs::FrameWorker& worker) const;

  const TestRequest& request_;
  const jobs::Batch& batch_;
  const jobs::WriteGuard& guard_;
  jobs::Findings& findings_;
  jobs::SceneShelf shelf_;
};

}  // namespace offstage::golden
