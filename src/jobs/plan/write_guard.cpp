#include "jobs/plan/write_guard.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/io/files.hpp"
#include "base/io/foreign_file.hpp"
#include "base/io/paths.hpp"
#include "base/strings/spelling.hpp"
#include "image/codec/formats.hpp"
#include "jobs/inputs/input.hpp"
#include "jobs/plan/authorship.hpp"

namespace offstage::jobs {
namespace {

namespace fs = std::filesystem;

bool holds_picture(const fs::path& file) {
  const Bytes head = read_head(file);
  return image::is_picture(head) || foreign_kind_of(head);
}

Error leads_out_of(const fs::path& folder, const fs::path& path) {
  return bad_input("{} leads out of the folder {} through a link", in_quotes(path.native()),
                   in_quotes(folder.empty() ? "." : folder.native()));
}

void refuse_link(const fs::path& path) {
  if (std::error_code absent; !fs::is_symlink(path, absent)) return;
  throw bad_input("this is a link, and offstage writes no report or state through one").at({.file = path.string()});
}

}  // namespace

SearchedFolders SearchedFolders::of(std::span<const Input> inputs, std::span<const fs::path> bystanders) {
  SearchedFolders folders;
  for (const Input& input : inputs) {
    if (input.is_named) continue;
    folders.of_sources.insert(input.path.parent_path());
    folders.named.insert(input.top_folder());
  }
  for (const fs::path& file : bystanders) folders.of_sources.insert(file.parent_path());
  return folders;
}

const WriteGuard::Sources& WriteGuard::sources() const {
  const std::lock_guard lock(mutex_);
  if (sources_) return *sources_;
  Sources found;
  std::set<fs::path> folders = searched_.of_sources;
  for (const fs::path& file : files_read_) {
    if (const auto identity = identity_of(file)) found.inputs.emplace(*identity, &file);
    if (image::is_picture_name(file) || holds_picture(file)) folders.insert(file.parent_path());
  }
  for (const fs::path& folder : searched_.named) found.searched.push_back(settled(folder));
  for (const fs::path& folder : folders) found.picture_folders.insert(settled(folder));
  return sources_.emplace(std::move(found));
}

fs::path WriteGuard::settled_folder(const fs::path& folder) const {
  constexpr std::size_t max_remembered = 64;
  const std::lock_guard lock(mutex_);
  if (const auto known = recent_folders_.find(folder); known != recent_folders_.end()) return known->second;
  if (recent_folders_.size() == max_remembered) recent_folders_.clear();
  return recent_folders_[folder] = settled(folder);
}

fs::path WriteGuard::admit_picture(const fs::path& output) const {
  const fs::path folder = settled_folder(output.parent_path());
  fs::path destination = folder / output.filename();
  const std::optional<FileIdentity> identity = identity_of(destination);
  if (!identity) return destination;
  if (const auto input = sources().inputs.find(*identity); input != sources().inputs.end()) {
    throw bad_input("the output {} would overwrite the input {}", in_quotes(output.native()),
                    in_quotes(input->second->native()));
  }
  if (std::error_code absent; fs::is_directory(destination, absent)) {
    throw machine_fault("cannot write: it is a folder").at({.file = output.string()});
  }
  if (is_golden(destination)) {
    throw bad_input(R"(the output {} would replace a golden, which only "offstage test --update" may)",
                    in_quotes(output.native()));
  }
  const auto holds_output = [&](const fs::path& searched) { return is_within(folder, searched); };
  const bool is_at_risk = sources().picture_folders.contains(folder)
                              ? holds_picture(destination)
                              : std::ranges::any_of(sources().searched, holds_output) && is_original(destination);
  if (is_at_risk && !is_own_picture(destination)) {
    throw bad_input(
        "the output {} would replace a picture that lies among the source pictures, and that offstage did not write; "
        "choose another name or folder, or delete it",
        in_quotes(output.native()));
  }
  return destination;
}

fs::path WriteGuard::admit_picture(const fs::path& output, const fs::path& folder) const {
  std::error_code absent;
  const fs::path end = fs::is_symlink(output, absent) ? settled(output) : fs::path();
  const fs::path bounds = settled_folder(folder);
  if (!is_within(settled_folder(output.parent_path()), bounds) || (!end.empty() && !is_within(end, bounds))) {
    throw leads_out_of(folder, output);
  }
  return admit_picture(output);
}

bool WriteGuard::remove(const fs::path& file, const fs::path& folder) const {
  require_inside(file.parent_path(), folder);
  if (const auto identity = identity_of(file); identity && sources().inputs.contains(*identity)) return false;
  std::error_code error;
  fs::remove(file, error);
  if (error) throw machine_fault("cannot delete: {}", error.message()).at({.file = file.string()});
  const fs::path bounds = settled(folder);
  // This fails on the first folder that is not empty.
  for (fs::path emptied = settled(file.parent_path()); emptied != bounds && fs::remove(emptied, error);) {
    emptied = emptied.parent_path();
  }
  return true;
}

void require_inside(const fs::path& path, const fs::path& folder) {
  if (!is_within(settled(path), settled(folder))) throw leads_out_of(folder, path);
}

void refuse_links(const fs::path& path) {
  if (is_device_name(path)) return;
  const fs::path whole = path.has_filename() ? path : path.parent_path();
  fs::path part;
  for (const fs::path& name : whole) {
    part /= name;
    if (part == whole || is_within(settled(part.parent_path()), project_of("."))) refuse_link(part);
  }
}

void refuse_links(const fs::path& path, const fs::path& folder) {
  for (fs::path part = path; part.native().size() > folder.native().size(); part = part.parent_path())
    refuse_link(part);
}

}  // namespace offstage::jobs
