#include "golden/reports/picture_folder.hpp"

#include <string>
#include <vector>

#include "base/digest.hpp"
#include "base/io/files.hpp"
#include "jobs/plan/write_guard.hpp"

namespace offstage::golden {
namespace {

namespace fs = std::filesystem;

std::string name_by_digest(ByteView png) {
  return fmt::format("{}{}.png", PictureFolder::prefix, Digest::of(png).hex());
}

bool is_named_by_digest(const fs::path& file) {
  const std::string name = file.filename();
  std::error_code absent;
  return name.starts_with(PictureFolder::prefix) && name.size() == name_by_digest({}).size() &&
         fs::is_regular_file(fs::symlink_status(file, absent)) && name == name_by_digest(read_file(file));
}

}  // namespace

void PictureFolder::add(ByteView png) {
  const fs::path path = root_ / name_by_digest(png);
  names_.insert(path.filename());
  jobs::refuse_links(path, root_);
  if (std::error_code absent; !fs::exists(path, absent)) return write_file(path, png);
  if (!is_named_by_digest(path)) {
    throw bad_input("this picture of the report has been changed, and --report will not replace it; move it away")
        .at({.file = path.string()});
  }
}

void PictureFolder::remove_stale(const Results& results) const {
  std::error_code error;
  std::vector<fs::path> stale;
  for (fs::directory_iterator entry(root_, error), end; entry != end; entry.increment(error)) {
    if (!names_.contains(entry->path().filename()) && is_named_by_digest(entry->path())) stale.push_back(entry->path());
  }
  if (stale.empty()) return;

  const jobs::WriteGuard guard(results.files_used());
  for (const fs::path& file : stale) guard.remove(file, root_);
}

}  // namespace offstage::golden
