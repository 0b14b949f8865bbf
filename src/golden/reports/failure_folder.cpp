#include "golden/reports/failure_folder.hpp"

#include <algorithm>
#include <fstream>
#include <utility>

#include "base/digest.hpp"
#include "base/io/files.hpp"
#include "base/strings/printable.hpp"
#include "image/codec/decode.hpp"
#include "image/codec/png/png_chunks.hpp"
#include "jobs/plan/write_guard.hpp"

namespace offstage::golden {
namespace {

namespace fs = std::filesystem;

/// The signature and IHDR, which the mark follows.
constexpr std::size_t png_header_bytes = 33;

/// Its last letter tells an editor to drop it, so a picture that someone has drawn on is no longer ours.
Bytes mark_for(const fs::path& name) {
  Bytes chunk;
  image::append_png_chunk(chunk, {"ofFL", as_bytes(name.native())});
  return chunk;
}

bool has_mark(const fs::path& file, const fs::path& name) {
  std::error_code absent;
  if (!fs::is_regular_file(fs::symlink_status(file, absent))) return false;
  const Bytes mark = mark_for(name);
  std::string start(png_header_bytes + mark.size(), '\0');
  std::ifstream(file, std::ios::binary).read(start.data(), std::ssize(start));
  return start.ends_with(as_text(mark));
}

/// A part of a test's name as a file's name. One that must change gets a digest, so that no two become the same.
std::string safe_part(std::string_view part) {
  constexpr std::size_t longest = 200;
  // CI systems refuse an artifact whose name Windows would.
  constexpr std::string_view forbidden = "\"*:<>?\\|";
  const bool is_plain = printable(part) == part && part.find_first_of(forbidden) == std::string_view::npos;
  if (is_plain && !part.empty() && part != "." && part != ".." && part.size() <= longest) return std::string(part);
  std::string safe = printable(part.substr(0, longest / 4));
  std::ranges::replace_if(safe, [&](char letter) { return forbidden.find(letter) != std::string_view::npos; }, '_');
  return "_" + safe + "-" + Digest::of(as_bytes(part)).hex().substr(0, 8);
}

std::string safe_path(std::string_view name) {
  std::string path;
  for (std::size_t slash = name.find('/'); slash != std::string_view::npos; slash = name.find('/')) {
    path += safe_part(name.substr(0, slash)) + '/';
    name.remove_prefix(slash + 1);
  }
  return path + safe_part(name);
}

Error not_written_here(const fs::path& path) {
  return bad_input("--failures did not write this file, and will not replace it").at({.file = path.string()});
}

}  // namespace

FailureFolder::FailureFolder(fs::path root) : root_(std::move(root)) {
  const fs::path path = results_path();
  jobs::refuse_links(path, root_);
  std::error_code error;
  if (!fs::exists(path, error)) return;
  const bool is_ours = fs::is_regular_file(path, error) &&
                       (fs::is_empty(path, error) || as_text(read_head(path)).starts_with(ResultsFile::opening));
  if (!is_ours) throw not_written_here(path);
  jobs::WriteGuard({}).remove(path, root_);
}

void FailureFolder::add(const std::string& test_name, const Evidence& evidence) {
  const std::string stem = safe_path(test_name);
  write(stem + ".expected.png", evidence.expected);
  write(stem + ".actual.png", evidence.actual);
  write(stem + ".difference.png", evidence.difference);
}

void FailureFolder::write(const std::string& name, ByteView png) {
  if (png.size() < png_header_bytes) return;
  const fs::path path = root_ / name;
  jobs::refuse_links(path, root_);
  std::error_code absent;
  if (fs::exists(fs::symlink_status(path, absent)) && !has_mark(path, name)) throw not_written_here(path);
  AtomicFile file(path);
  file.append(png.first(png_header_bytes));
  file.append(mark_for(name));
  file.append(png.subspan(png_header_bytes));
  file.commit();
  const std::scoped_lock lock(mutex_);
  written_.insert(name);
}

void FailureFolder::remove_stale(const Results& results) const {
  std::error_code error;
  std::vector<fs::path> stale;
  for (fs::recursive_directory_iterator entry(root_, fs::directory_options::skip_permission_denied, error), end;
       entry != end; entry.increment(error)) {
    fs::path name = entry->path().lexically_relative(root_);
    if (name.extension() == ".png" && !written_.contains(name.native()) && has_mark(entry->path(), name)) {
      stale.push_back(std::move(name));
    }
  }
  if (stale.empty()) return;

  const jobs::WriteGuard guard(results.files_used());
  for (const fs::path& name : stale) guard.remove(root_ / name, root_);
}

void FailureFolder::write_results(const Results& results) const {
  write_file(results_path(), as_bytes(results_file_text(results, written_)));
}

SavedRun::SavedRun(fs::path folder, ReadRoot root) : folder_(std::move(folder)), root_(std::move(root)) {
  const fs::path path = folder_ / ResultsFile::name;
  const Place place{.file = folder_.string()};
  root_.require(folder_);
  std::error_code absent;
  if (!fs::is_directory(folder_, absent)) {
    throw bad_input("{}; expected the folder that a shard's --failures named",
                    fs::exists(folder_, absent) ? "this is not a folder" : "there is no such folder")
        .at(place);
  }
  root_.require(path);
  if (!fs::is_regular_file(path, absent)) {
    throw bad_input("this folder has no {}: it is not one that --failures named, or its run did not finish",
                    ResultsFile::name)
        .at(place);
  }
  file_ = read_results_file(read_file(path), path);
}

Bytes SavedRun::read_picture(const std::string& name) const {
  if (!file_.pictures.contains(name)) return {};
  const fs::path path = folder_ / name;
  root_.require(path);
  try {
    if (!has_mark(path, name)) throw bad_input("it is gone, or is not the file that the run wrote");
    Bytes png = read_file(path);
    image::decode(png);
    return png;
  } catch (const Error& error) {
    throw error.at({.file = path.string()});
  }
}

void SavedRun::send_evidence(const EvidenceSink& sink, std::vector<Diagnostic>& warnings) const {
  for (const TestResult& test : results().tests) {
    const std::string stem = safe_path(test.name);
    try {
      Evidence evidence{read_picture(stem + ".expected.png"), read_picture(stem + ".actual.png"),
                        read_picture(stem + ".difference.png")};
      if (!evidence.expected.empty() || !evidence.actual.empty()) sink(test, std::move(evidence));
    } catch (const Error& error) {
      if (error.fault() == Fault::machine) throw;
      const auto& [place, message] = error.diagnostics().front();
      warnings.push_back({place, "the report lacks this test's pictures: " + message});
    }
  }
}

}  // namespace offstage::golden
