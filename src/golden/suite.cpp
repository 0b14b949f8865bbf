#include "golden/suite.hpp"

#include <algorithm>
#include <climits>
#include <iterator>
#include <mutex>
#include <utility>

#include "base/limits.hpp"
#include "base/paths.hpp"
#include "base/spelling.hpp"
#include "jobs/failure.hpp"
#include "jobs/plan/output_names.hpp"
#include "jobs/plan/survey.hpp"
#include "scene/evaluate/evaluate.hpp"

namespace offstage::golden {
namespace {

namespace fs = std::filesystem;

/// The golden's path within its folder, without its frame and ending.
std::string stem_of(const jobs::Batch& batch, const jobs::Subject& subject) {
  const std::string name = subject.input->name();
  if (subject.frame != nullptr) return fmt::format("{}/{}", name, jobs::sprite_name(subject.sprite()));
  return batch.has_row(subject) ? fmt::format("{}/{}", name, subject.row + 1) : name;
}

void check_sprite_name(const jobs::Subject& subject) {
  const std::string_view name = jobs::sprite_name(subject.sprite());
  const fs::path path = fs::path(fmt::format("{}.png", name)).lexically_normal();
  const auto refusal = [&](std::string_view cause) {
    return bad_input("the frame {} cannot have a golden: its name {}", in_quotes(subject.sprite()), cause);
  };
  if (path.is_absolute() || *path.begin() == "..") throw refusal("leads out of the folder");
  if (name.empty() || name.ends_with('/')) throw refusal("is empty before its ending");
  if (std::ranges::any_of(name, [](unsigned char letter) { return letter < ' '; }))
    throw refusal("holds a control character");
  if (std::ranges::any_of(path, [](const fs::path& part) { return part.native().size() > NAME_MAX; })) {
    throw refusal(fmt::format("is over the limit of {} bytes", NAME_MAX));
  }
}

class Planner {
 public:
  Planner(const jobs::Batch& batch, const TestRequest& request, jobs::Findings& findings)
      : batch_(batch), request_(request), findings_(findings), by_subject_(batch.size()) {
    for (const jobs::Input& input : batch.inputs()) note_files(input.atlas.files);
  }

  void visit(std::int64_t index) {
    const jobs::Subject subject = batch_[index];
    std::vector<Test>& tests = by_subject_[static_cast<std::size_t>(index)];
    try {
      if (subject.frame == nullptr) {
        tests = tests_of_scene(index);
      } else {
        check_sprite_name(subject);
        if (!jobs::is_copied(*subject.input, request_.view)) scene::check_view(batch_.load(subject), request_.view);
        tests = {test_of(index, 0)};
      }
    } catch (...) {
      const Error error = jobs::current_error().at(subject.input->place());
      std::vector<Diagnostic> diagnostics;
      for (const Diagnostic& each : error.diagnostics()) diagnostics.push_back(batch_.under_row(subject, each));
      tests = {test_of(index, 0)};
      tests.front().error.emplace(error.fault(), std::move(diagnostics));
    }
  }

  Suite finish() && {
    Suite suite{.has_own_frames = !request_.frames};
    for (const fs::path& file : files_) suite.files_read.insert(settled(file));
    for (std::vector<Test>& tests : by_subject_) std::ranges::move(tests, std::back_inserter(suite.tests));
    refuse_clashes(suite);
    return suite;
  }

 private:
  Test test_of(std::int64_t index, std::int64_t frame) const {
    const jobs::Subject subject = batch_[index];
    const std::string stem = stem_of(batch_, subject) + (frame == 0 ? "" : fmt::format("@{}", frame));
    return {(fs::path(subject.input->folder) / stem).string(), index, frame,
            golden_folder_of(*subject.input, request_.goldens) / fs::path(stem + ".png").lexically_normal()};
  }

  std::vector<Test> tests_of_scene(std::int64_t index) {
    const jobs::Subject subject = batch_[index];
    const scene::Scene scene = batch_.load(subject);
    note_files(scene.files);
    if (request_.is_strict && !scene.warnings.empty()) throw Error(Fault::input, scene.warnings);
    findings_.warn(index, scene.warnings);
    scene::check_view(scene, request_.view);

    std::vector<Test> tests;
    if (request_.frames) {
      const jobs::FrameRange frames = batch_.frames_of(subject, scene, *request_.frames);
      count(frames.count());
      for (std::int64_t each = 0; each < frames.count(); ++each) tests.push_back(test_of(index, frames[each]));
      return tests;
    }
    count(std::ssize(scene.test.frames));
    tests.reserve(scene.test.frames.size());
    for (const std::int64_t frame : scene.test.frames) tests.push_back(test_of(index, frame));
    // An emitter's golden keeps its name when a new life span moves its frame.
    if (subject.input->kind == jobs::InputKind::emitter) {
      tests.front().frame = batch_.frames_of(subject, scene, jobs::UsualFrame{}).first;
    }
    return tests;
  }

  void note_files(const std::vector<assets::File>& files) {
    const std::lock_guard lock(mutex_);
    for (const assets::File& file : files) files_.insert(file.path);
  }

  void count(std::int64_t tests) {
    const std::lock_guard lock(mutex_);
    count_ += tests;
    if (count_ > limits::results)
      throw bad_input("{} tests in one run is over the limit of {}", count_, limits::results);
  }

  std::string describe(const Test& test) const {
    const std::string subject = batch_.describe(batch_[test.subject]);
    return test.frame == 0 ? subject : fmt::format("frame {} of {}", test.frame, subject);
  }

  void refuse_clashes(Suite& suite) const {
    const auto test_at = [&](std::int64_t number) -> Test& { return suite.tests[static_cast<std::size_t>(number)]; };
    jobs::OutputNames names([&](std::int64_t number) { return test_at(number).golden; });
    for (std::int64_t number = 0; number < std::ssize(suite.tests); ++number) {
      Test& test = test_at(number);
      if (test.error) continue;
      const Place place{.file = test.golden.string()};
      try {
        batch_.root().require(test.golden);
        const fs::path destination = settled(test.golden);
        const jobs::OutputNames::Claim claim = names.claim(number, destination);
        if (claim.taken_by) {
          Test& owner = test_at(*claim.taken_by);
          test.error =
              bad_input("this would be the golden of both {} and {}; rename one", describe(owner), describe(test))
                  .at(place);
          if (!owner.error) owner.error = test.error;
        } else if (suite.files_read.contains(destination)) {
          throw bad_input("this is an input of the run, so it cannot be the golden of {}", describe(test));
        } else if (claim.warning) {
          if (request_.is_strict) throw Error(Fault::input, {*claim.warning});
          findings_.warn(test.subject, {*claim.warning});
        }
      } catch (const Error& error) {
        test.error = error.at(place);
      }
    }
  }

  const jobs::Batch& batch_;
  const TestRequest& request_;
  jobs::Findings& findings_;
  std::vector<std::vector<Test>> by_subject_;

  std::mutex mutex_;  ///< Guards what follows.
  std::set<fs::path> files_;
  std::int64_t count_ = 0;
};

}  // namespace

fs::path golden_folder_of(const jobs::Input& input, const fs::path& goldens) {
  if (goldens.empty()) return input.path.parent_path() / jobs::golden_folder;
  return input.folder.empty() ? goldens : goldens / input.folder;
}

Suite plan_suite(const jobs::Batch& batch, const TestRequest& request, jobs::Workers& workers,
                 jobs::Findings& findings) {
  Planner planner(batch, request, findings);
  jobs::for_each_subject(batch, workers, findings,
                         [&](std::int64_t index, const jobs::Compile&) { planner.visit(index); });
  if (const std::optional<Error> error = findings.error()) throw Error(*error);
  return std::move(planner).finish();
}

}  // namespace offstage::golden
