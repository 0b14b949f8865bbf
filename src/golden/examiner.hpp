#pragma once

#include <memory>
#include <optional>
#include <string>

#include "golden/record.hpp"
#include "golden/suite.hpp"
#include "golden/test_run.hpp"
#include "jobs/scene_shelf.hpp"

namespace offstage::golden {

/// Runs single tests, on any number of workers.
class Examiner {
 public:
  /// All three outlive it.
  Examiner(const TestRequest& request, const jobs::Batch& batch, jobs::Findings& findings, int workers)
      : request_(request), batch_(batch), findings_(findings), shelf_(batch, {}, 2 * workers) {}

  /// Fills in the rest of a result that has its name and paths. It fails by throwing.
  void examine(const Test& test, jobs::Painter& painter, TestResult& result);

 private:
  struct Golden {
    Bytes file;
    image::StraightBitmap pixels;
  };

  /// Nothing if there is none, or if it is damaged and the run will replace it.
  std::optional<Golden> read_golden(const Test& test);
  Record record_of(const Test& test, const scene::Scene* scene, const image::Bitmap& pixels,
                   jobs::Painter& painter) const;

  const TestRequest& request_;
  const jobs::Batch& batch_;
  jobs::Findings& findings_;
  jobs::SceneShelf shelf_;
};

}  // namespace offstage::golden
