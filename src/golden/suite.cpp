#include "golden/suite.hpp"

#include <algorithm>
#include <climits>
#include <iterator>
#include <mutex>
#include <utility>

#include "base/io/paths.hpp"
#include "base/limits.hpp"
#include "base/strings/spelling.hpp"
#include "golden/record/recorder.hpp"
#include "golden/record/variables.hpp"
#include "jobs/failure.hpp"
#include "jobs/plan/each_subject.hpp"
#include "jobs/plan/output_names.hpp"
#include "scene/evaluate/evaluate.hpp"
#include "scene/template/template.hpp"

namespace offstage::golden {
namespace {

namespace fs = std::filesystem;

/// Of an atlas's frame or a row's key, which `what` says.
void check_golden_name(std::string_view name, const std::string& what) {
  const fs::path path = fs::path(fmt::format("{}.png", name)).lexically_normal();
  const auto refusal = [&](std::string_view cause) {
    return bad_input("{} cannot have a golden: its name {}", what, cause);
  };
  if (path.is_absolute() || *path.begin() == "..") throw refusal("leads out of the folder");
  if (name.empty() || name.ends_with('/')) throw refusal("is empty before its ending");
  if (std::ranges::any_of(name, [](unsigned char letter) { return letter < ' '; }))
    throw refusal("holds a control character");
  if (std::ranges::any_of(path, [](const fs::path& part) { return part.native().size() > NAME_MAX; })) {
    throw refusal(fmt::format("is over the limit of {} bytes", NAME_MAX));
  }
}

/// The way back from a golden to its input counts the key's parts.
void check_key(const std::string& key) {
  check_golden_name(key, "the row " + in_quotes(key));
  const fs::path path = key;
  if (key.find("//") != std::string::npos ||
      std::ranges::any_of(path, [](const fs::path& part) { return part == "." || part == ".."; })) {
    throw bad_input(R"(the row {} cannot have a golden: a part of its name is empty, "." or "..")", in_quotes(key));
  }
}

std::string variant_of(const jobs::Batch& batch, const jobs::Subject& subject, const std::string& key,
                       std::int64_t frame) {
  std::string ending = frame == 0 ? "" : fmt::format("@{}", frame);
  if (subject.frame != nullptr) return fmt::format("/{}{}", jobs::sprite_name(subject.sprite()), ending);
  if (!batch.has_row(subject)) return ending;
  return '/' + (key.empty() ? std::to_string(subject.row + 1) : key) + ending;
}

/// A map often lies beside its export, or beside the scene that shows it, and only one can have the golden of that
/// name.
void pass_over_namesake_maps(jobs::FoundInputs& found) {
  const auto rank_of = [](const jobs::Input& input) {
    if (input.kind != jobs::InputKind::map || input.is_named) return 3;
    return ending_of(input.path) == ".tmx" ? 2 : static_cast<int>(ending_of(input.path) == ".tmj");
  };
  const auto stem_of = [](const jobs::Input& input) { return input.path.parent_path() / input.name(); };
  std::map<fs::path, int> highest;
  for (const jobs::Input& input : found.inputs) {
    int& rank = highest[stem_of(input)];
    rank = std::max(rank, rank_of(input));
  }
  std::erase_if(found.inputs, [&](const jobs::Input& input) {
    const bool gives_way = rank_of(input) < highest[stem_of(input)];
    if (gives_way) found.passed_over.push_back(input.path);
    return gives_way;
  });
}

}  // namespace

class Suite::Planner {
 public:
  explicit Planner(const Suite& suite)
      : batch_(suite.batch_),
        request_(suite.request_),
        data_(suite.data_),
        by_subject_(batch_.size()),
        files_(data_.files()) {
    for (const jobs::Input& input : batch_.inputs()) note_files(input.atlas.files);
  }

  void visit(std::int64_t index) {
    const jobs::Subject subject = batch_[index];
    std::vector<Test>& tests = by_subject_[static_cast<std::size_t>(index)];
    std::string key;
    try {
      if (subject.frame == nullptr) {
        key = key_of(subject);
        tests = tests_of_scene(index, key);
      } else {
        check_golden_name(jobs::sprite_name(subject.sprite()), "the frame " + in_quotes(subject.sprite()));
        if (!jobs::is_copied(*subject.input, request_.view)) scene::check_view(batch_.load(subject), request_.view);
        tests = {test_of(index, key, 0)};
      }
    } catch (...) {
      const Error error = jobs::current_error().at(subject.input->place());
      std::vector<Diagnostic> diagnostics;
      for (const Diagnostic& each : error.diagnostics()) diagnostics.push_back(batch_.under_row(subject, each));
      tests = {test_of(index, key, 0)};
      tests.front().error.emplace(error.fault(), std::move(diagnostics));
    }
  }

  Planned finish() && {
    Planned suite{.warnings = std::move(warnings_)};
    for (const fs::path& file : files_) suite.files_read.insert(settled(file));
    for (std::vector<Test>& tests : by_subject_) std::ranges::move(tests, std::back_inserter(suite.tests));
    refuse_clashes(suite);
    return suite;
  }

 private:
  std::string key_of(const jobs::Subject& subject) const {
    const SceneData& data = data_.of(*subject.input);
    if (data.error) throw Error(*data.error);
    if (data.keys.empty()) return {};
    std::string key = key_of_row(batch_.sources_of(*subject.input), static_cast<std::size_t>(subject.row), data.keys);
    check_key(key);
    return key;
  }

  Test test_of(std::int64_t index, const std::string& key, std::int64_t frame) const {
    const jobs::Subject subject = batch_[index];
    const std::string variant = variant_of(batch_, subject, key, frame);
    const std::string stem = subject.input->name() + variant;
    return {(fs::path(subject.input->folder) / stem).string(),
            index,
            frame,
            golden_folder_of(*subject.input, request_.goldens) / fs::path(stem + ".png").lexically_normal(),
            key,
            variant};
  }

  void warn(std::int64_t subject, const std::vector<Diagnostic>& warnings) {
    if (warnings.empty()) return;
    if (request_.is_strict) throw Error(Fault::input, warnings);
    const std::lock_guard lock(mutex_);
    warnings_[subject].insert(warnings_[subject].end(), warnings.begin(), warnings.end());
  }

  std::vector<Test> tests_of_scene(std::int64_t index, const std::string& key) {
    const jobs::Subject subject = batch_[index];
    const scene::Scene scene = batch_.load(subject);
    note_files(scene.files);
    warn(index, scene.warnings);
    if (subject.row == 0) warn(index, data_.of(*subject.input).warnings);
    scene::check_view(scene, request_.view);

    std::vector<Test> tests = tests_of_frames(index, key, scene);
    for (Test& test : tests) test.source = scene.digest;
    return tests;
  }

  std::vector<Test> tests_of_frames(std::int64_t index, const std::string& key, const scene::Scene& scene) {
    const jobs::Subject subject = batch_[index];
    std::vector<Test> tests;
    if (request_.frames) {
      const jobs::FrameRange frames = batch_.frames_of(subject, scene, *request_.frames);
      count(frames.count());
      for (std::int64_t each = 0; each < frames.count(); ++each) tests.push_back(test_of(index, key, frames[each]));
      return tests;
    }
    count(std::ssize(scene.test.frames));
    tests.reserve(scene.test.frames.size());
    for (const std::int64_t frame : scene.test.frames) tests.push_back(test_of(index, key, frame));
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

  void refuse_clashes(Planned& suite) const {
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
          suite.warnings[test.subject].push_back(*claim.warning);
        }
      } catch (const Error& error) {
        test.error = error.at(place);
      }
    }
  }

  const jobs::Batch& batch_;
  const TestRequest& request_;
  const SuiteData& data_;
  std::vector<std::vector<Test>> by_subject_;

  std::mutex mutex_;  ///< Guards what follows.
  std::set<fs::path> files_;
  std::map<std::int64_t, std::vector<Diagnostic>> warnings_;
  std::int64_t count_ = 0;
};

fs::path golden_folder_of(const jobs::Input& input, const fs::path& goldens) {
  if (goldens.empty()) return input.path.parent_path() / jobs::golden_folder;
  return input.folder.empty() ? goldens : goldens / input.folder;
}

jobs::FoundInputs find_test_inputs(const TestRequest& request, jobs::Loader& loader, jobs::Workers& workers) {
  jobs::FoundInputs found = jobs::find_inputs({.operands = request.inputs,
                                               .not_inputs = request.variables.files(),
                                               .skipped = request.skipped,
                                               .is_strict = request.is_strict,
                                               .goldens = request.goldens},
                                              loader, workers);
  pass_over_namesake_maps(found);
  std::set<std::pair<fs::path, fs::path>> seen;
  std::erase_if(found.inputs, [&](const jobs::Input& input) {
    return !seen.emplace(settled(input.path), settled(golden_folder_of(input, request.goldens)) / input.name()).second;
  });
  return found;
}

Suite::Suite(const TestRequest& request, jobs::FoundInputs& found, jobs::Loader& loader)
    : request_(request),
      loader_(loader),
      data_(request, found, loader),
      batch_(std::move(found.inputs), request.variables, loader, {}, jobs::Batch::SizeNames::unknown,
             [this](const jobs::Input& input, const data::Sources& given) { return data_.choose(input, given); }) {}

std::vector<Diagnostic> Suite::check_names() const {
  std::vector<Diagnostic> warnings = batch_.check_names();
  std::ranges::move(data_.check_flags(), std::back_inserter(warnings));
  return warnings;
}

void Suite::plan(jobs::Workers& workers) {
  Planner planner(*this);
  jobs::Findings findings(batch_, false);
  jobs::for_each_subject(batch_, workers, findings,
                         [&](std::int64_t index, const jobs::Compile&) { planner.visit(index); });
  if (const std::optional<Error> error = findings.error()) throw Error(*error);
  planned_ = std::move(planner).finish();
}

Record Suite::record_of(const Test& test, const scene::Scene* scene, const image::Bitmap* pixels) const {
  const jobs::Subject subject = batch_[test.subject];
  const jobs::Input& input = *subject.input;
  if (subject.frame != nullptr) {
    const auto copied = pixels == nullptr ? batch_.still(subject)->pixels() : nullptr;
    return record_of_sprite(subject, pixels == nullptr ? copied->bitmap : *pixels, loader_.library());
  }
  // Tracing takes time and memory that a passing test does not need, so the scene is loaded again.
  scene::Origin origin;
  const scene::Scene traced = batch_.load(subject, &origin);
  if (scene != nullptr && traced.digest != scene->digest) throw jobs::changed_during_run();
  std::vector<RecordedVariable> variables;
  if (input.kind == jobs::InputKind::scene) {
    variables = record_variables(loader_.template_of(input.path)->variables(), batch_.sources_of(input),
                                 static_cast<std::size_t>(subject.row));
  } else {
    // The scene round an emitter is the program's own, so its keys are no news to the user.
    origin.keys = spec::Value::object();
  }
  Record record =
      record_of_scene(input.path, traced, origin, test.frame, loader_.library(), request_.view, std::move(variables));
  record.key = test.key;
  return record;
}

Unmatched Suite::unmatched(const Test& test, fs::path input) const {
  const auto record = [this, &test]() -> std::optional<Record> {
    try {
      return record_of(test);
    } catch (const Error&) {
      return std::nullopt;  // Drawing it says why.
    }
  };
  return {std::move(input), test.variant, record, variant_of(batch_, batch_[test.subject], "", test.frame)};
}

}  // namespace offstage::golden
