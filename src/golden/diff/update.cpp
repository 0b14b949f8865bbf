#include "golden/diff/update.hpp"

#include "base/io/files.hpp"
#include "base/io/paths.hpp"
#include "image/codec/formats.hpp"
#include "jobs/failure.hpp"
#include "jobs/plan/authorship.hpp"
#include "jobs/plan/write_guard.hpp"

namespace offstage::golden {
namespace {

namespace fs = std::filesystem;

/// Whether the pair's error is all the expected picture's.
bool has_damaged_expected(const TestResult& test, const assets::Options& reading) {
  if (!test.error || test.error->fault() != Fault::input) return false;
  const auto read_alone = [&](bool is_expected) {
    const PicturePair alone{test.name, test.golden, test.input, is_expected, !is_expected};
    return compare_pair(alone, {.reading = reading}, std::nullopt).test.status != Status::error;
  };
  return image::is_picture_name(test.golden) && read_alone(false) && !read_alone(true);
}

void check_replaceable(const TestResult& test, const fs::path& expected, const fs::path& actual) {
  const fs::path& path = test.golden;
  std::error_code absent;
  if (fs::is_symlink(path, absent)) throw bad_input("this is a link, and --update writes through none");
  jobs::require_inside(path, expected);
  if (is_within(settled(path), settled(actual)) && is_within(settled(actual), settled(expected)))
    throw bad_input("--update would write among the pictures of {}", actual.string());
  if (!fs::exists(path, absent)) return;
  if (test.status == Status::missing || !fs::is_regular_file(path, absent))
    throw bad_input("this is not a picture that was compared, so --update does not replace it");
  if (jobs::is_golden(path)) throw bad_input(R"(this is a golden, which only "offstage test --update" replaces)");
}

}  // namespace

void update_expected(Results& results, const fs::path& expected, const fs::path& actual,
                     const assets::Options& reading) {
  for (TestResult& test : results.tests) {
    if (test.status == Status::passed) continue;
    if (std::error_code absent; test.status == Status::failed && !fs::is_regular_file(test.input, absent)) {
      test.note += ", and --update deletes nothing";
      continue;
    }
    if (test.error && !has_damaged_expected(test, reading)) continue;
    try {
      check_replaceable(test, expected, actual);
      const bool was_damaged = test.error && fs::exists(test.golden);
      write_file(test.golden, read_file(test.input));
      if (was_damaged) results.warnings.push_back({{.file = test.golden.string()}, "it was damaged, and is replaced"});
      test.status = Status::updated;
      test.error.reset();
      test.note.clear();
      test.breakdown = {};
    } catch (...) {
      test.status = Status::error;
      test.error = jobs::current_error().at({.file = test.golden.string()});
    }
  }
}

}  // namespace offstage::golden
