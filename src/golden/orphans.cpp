#include "golden/orphans.hpp"

#include <algorithm>
#include <map>
#include <optional>
#include <set>
#include <string>

#include "base/files.hpp"
#include "base/paths.hpp"
#include "golden/record/record.hpp"
#include "golden/record/recorder.hpp"
#include "jobs/inputs/input_kind.hpp"

namespace offstage::golden {
namespace {

namespace fs = std::filesystem;

/// Sorted. Links are left out, so that nothing is deleted through one.
std::vector<fs::directory_entry> entries_of(const fs::path& folder) {
  std::vector<fs::directory_entry> entries;
  std::error_code error;
  for (fs::directory_iterator entry(folder, error), end; entry != end; entry.increment(error)) {
    std::error_code unknown;
    if (!entry->path().filename().native().starts_with('.') && !entry->is_symlink(unknown)) entries.push_back(*entry);
  }
  std::ranges::sort(entries);
  return entries;
}

bool is_folder(const fs::path& path) {
  std::error_code absent;
  return fs::is_directory(path, absent);
}

bool is_number(std::string_view text) {
  return !text.empty() && text.find_first_not_of("0123456789") == std::string_view::npos;
}

std::string without_frame(const std::string& stem) {
  const std::size_t at = stem.rfind('@');
  return at != std::string::npos && is_number(std::string_view(stem).substr(at + 1)) ? stem.substr(0, at) : stem;
}

/// For what follows `NAME/` in a golden's path.
bool is_row(const fs::path& rest) { return !rest.has_parent_path() && is_number(without_frame(rest.stem().string())); }

/// With --golden, where else the folder that it mirrors may be, if `operand` is only a part of the suite: the folders
/// above the operand and beside it.
std::vector<fs::path> other_roots(const fs::path& operand) {
  const fs::path here = settled(".");
  const fs::path folder = settled(operand);
  std::vector<fs::path> roots{folder.parent_path()};
  // Beyond the working folder, that would reach into other projects.
  for (fs::path part = folder; part != here && part.has_relative_path(); part = part.parent_path()) {
    roots.push_back(part.parent_path());
    for (const fs::directory_entry& beside : entries_of(part.parent_path())) {
      if (is_folder(beside)) roots.push_back(beside);
    }
    if (*part.parent_path().lexically_relative(here).begin() == "..") break;
  }
  return roots;
}

class OrphanFinder {
 public:
  OrphanFinder(const TestRequest& request, const jobs::Batch& batch, const Suite& suite)
      : request_(request),
        goldens_(request.goldens),
        root_(batch.root()),
        has_own_frames_(suite.has_own_frames),
        kept_(suite.files_read) {
    for (const Test& test : suite.tests) {
      const jobs::Subject subject = batch[test.subject];
      const auto [place, is_new] = known_.try_emplace(subject.input);
      Known& known = place->second;
      if (is_new) known = {subject.input->kind == jobs::InputKind::scene, batch.has_row(subject)};
      known.has_error = known.has_error || test.error.has_value();
      kept_.insert(settled(test.golden));
    }
    for (const jobs::Input& input : batch.inputs()) {
      const fs::path folder = golden_folder_of(input, goldens_);
      Place& place = places_[settled(folder)];
      place.folder = folder;
      in_run_.emplace(settled(input.path.parent_path()) / input.path.filename(), &input);
      by_file_name_.emplace(input.path.filename(), &input);
      place.names.emplace(input.name());
      if (input.kind == jobs::InputKind::scene) place.scene_names.emplace(input.name());
      place.homes.insert(settled(input.path.parent_path()));
    }
  }

  /// All the goldens of a folder that was searched are in question, and not only those of its inputs.
  void add_folder(const fs::path& operand) {
    if (goldens_.empty()) return add_folders_below(operand, {});
    Place& place = places_[settled(goldens_)];
    place.folder = goldens_;
    place.is_whole = true;
    mirrors_folder_ = true;
    place.homes.insert(settled(operand));
    for (fs::path& root : other_roots(operand)) {
      if (!is_within(root, settled(goldens_))) place.homes.insert(std::move(root));
    }
  }

  Orphans find() && {
    for (const auto& entry : places_) {
      if (!root_.holds(entry.second.folder)) continue;
      // Under --golden, a whole folder takes in those below it, and knows all that may have goldens there.
      if (!mirrors_folder_ || entry.second.is_whole) search(entry.second, {});
    }
    std::ranges::sort(found_.strays);
    return std::move(found_);
  }

 private:
  /// What the run has learnt of an input.
  struct Known {
    bool is_scene = false;
    bool has_rows = false;
    bool has_error = false;
  };

  /// A folder of goldens.
  struct Place {
    fs::path folder;
    bool is_whole = false;
    std::set<fs::path> homes;     ///< The folders whose inputs may have goldens here.
    std::set<std::string> names;  ///< Of the inputs in this run that do.
    std::set<std::string> scene_names;
  };

  /// An input's name that would give a golden's path, and the rest of that path.
  struct Reading {
    fs::path folder;
    std::string name;
    fs::path rest;
  };

  void add_folders_below(const fs::path& folder, const fs::path& below) {
    for (const fs::directory_entry& entry : entries_of(folder)) {
      const fs::path name = entry.path().filename();
      if (!is_folder(entry) || request_.skipped.skips_folder(below / name)) continue;
      if (name != jobs::golden_folder) {
        add_folders_below(entry, below / name);
        continue;
      }
      Place& place = places_[settled(entry)];
      place.folder = entry;
      place.is_whole = true;
      place.homes.insert(settled(folder));
    }
  }

  void search(const Place& place, const fs::path& below) {
    for (const fs::directory_entry& entry : entries_of(place.folder / below)) {
      const fs::path path = below / entry.path().filename();
      std::error_code unknown;
      if (entry.is_directory(unknown)) {
        if (mirrors_folder_ && request_.skipped.skips_folder(path)) continue;
        if (place.is_whole || !below.empty() || place.names.contains(path.string())) search(place, path);
      } else if (entry.is_regular_file(unknown) && path.extension() == ".png") {
        consider(place, path);
      }
    }
  }

  /// Under --golden, any of a path's folders may mirror a sub-folder.
  std::vector<Reading> readings_of(const fs::path& path) const {
    std::vector<Reading> readings;
    fs::path folder;
    for (const fs::path& part : path.parent_path()) {
      readings.push_back({folder, part.string(), path.lexically_relative(folder / part)});
      if (goldens_.empty()) return readings;
      folder /= part;
    }
    readings.push_back({folder, path.stem().string()});
    readings.push_back({folder, without_frame(path.stem().string())});
    return readings;
  }

  /// The files in a folder that may be inputs, by their names as inputs. Null if it is there and cannot be read.
  const std::multimap<std::string, fs::path>* files_in(const fs::path& folder) {
    const auto [place, is_new] = listings_.try_emplace(folder);
    if (is_new) {
      std::error_code error;
      place->second.emplace();
      for (fs::directory_iterator entry(folder, error), end; entry != end; entry.increment(error)) {
        place->second->emplace(jobs::Input{entry->path()}.name(), entry->path());
      }
      if (error && error != std::errc::no_such_file_or_directory && error != std::errc::not_a_directory)
        place->second.reset();
    }
    return place->second ? &*place->second : nullptr;
  }

  /// Whether this run shows that an input of its own does not make the golden that goes on with `rest`.
  bool disowns(const jobs::Input& input, const fs::path& rest) const {
    const auto found = known_.find(&input);
    if (found == known_.end() || found->second.has_error || !has_own_frames_) return false;
    // A scene may be tested both with a table and without one, in two runs.
    return !found->second.is_scene ||
           (is_row(rest) ? found->second.has_rows : !rest.empty() || !found->second.has_rows);
  }

  enum class Claim : std::uint8_t { none, disowned, possible };

  Claim claim_in(const Place& place, const fs::path& home, const Reading& reading, std::string_view recorded_input) {
    const auto* const files = files_in(settled(home / reading.folder));
    if (files == nullptr) return Claim::possible;
    Claim claim = Claim::none;
    for (auto [file, end] = files->equal_range(reading.name); file != end; ++file) {
      const fs::path& path = file->second;
      if (const auto input = in_run_.find(path); input != in_run_.end()) {
        // A run of a larger part of the suite may put its goldens elsewhere than this one does.
        const bool is_here =
            settled(golden_folder_of(*input->second, goldens_)) == settled(place.folder / reading.folder);
        claim = std::max(claim, is_here && disowns(*input->second, reading.rest) ? Claim::disowned : Claim::possible);
      } else if (jobs::is_document_name(path) || path.filename() == recorded_input) {
        claim = Claim::possible;
      }
    }
    return claim;
  }

  Claim claim_to(const Place& place, const fs::path& path, std::string_view recorded_input) {
    Claim claim = Claim::none;
    for (const Reading& reading : readings_of(path)) {
      for (const fs::path& home : place.homes) claim = std::max(claim, claim_in(place, home, reading, recorded_input));
    }
    return claim;
  }

  /// Whether the golden's input is still there, and made it under another --golden or view than this run's.
  bool is_of_another_run(const Place& place, const fs::path& path, const Record& record) {
    const auto [first, last] = by_file_name_.equal_range(record.input);
    const std::string name = jobs::Input{record.input}.name();
    const auto holds_input = [&](const fs::path& folder) {
      std::error_code absent;
      return fs::exists(folder / record.input, absent);
    };
    if (first == last && std::ranges::none_of(place.homes, holds_input)) return false;
    if (is_of_another_view(record, request_.view)) return true;

    bool is_in_place = false;
    for (const Reading& reading : readings_of(path)) {
      const auto is_mirrored = [&](const fs::path& home) { return is_folder(home / reading.folder); };
      // `golden/NAME/dark/NAME.png` is not where a scene's own goldens go, though an atlas's may.
      const bool has_goldens_name = is_of_sprite(record) || reading.rest.empty() || is_row(reading.rest);
      is_in_place =
          is_in_place || (reading.name == name && has_goldens_name && std::ranges::any_of(place.homes, is_mirrored));
    }
    if (!is_in_place) return true;
    // A folder that is called golden may be what --golden names for inputs elsewhere, which then have none beside them.
    return goldens_.empty() && std::any_of(first, last, [&](const auto& namesake) {
             return !is_folder(golden_folder_of(*namesake.second, {}));
           });
  }

  void note_untested_row(const Place& place, const fs::path& path) {
    if (!request_.variables.tables.empty() || !is_row(path.filename())) return;
    const fs::path folder = place.folder / path.parent_path();
    const auto inner = places_.find(settled(folder.parent_path()));
    if (inner == places_.end() || !inner->second.scene_names.contains(folder.filename())) return;
    ++found_.untested_rows[folder];
  }

  void consider(const Place& place, const fs::path& path) {
    const fs::path file = place.folder / path;
    const auto is_unclaimed = [&](Claim claim) {
      return claim == Claim::disowned || (claim == Claim::none && place.is_whole);
    };
    const fs::path where = settled(file);
    if (kept_.contains(where)) return;
    const Claim claim = claim_to(place, path, "");
    if (!is_unclaimed(claim)) return note_untested_row(place, path);
    FoundRecord found;
    try {
      found = find_record(read_file(file));
    } catch (const Error&) {
      // What cannot be read is not known to be a golden.
      found.has_chunk = false;
    }
    if (found.record &&
        (!is_unclaimed(claim_to(place, path, found.record->input)) || is_of_another_run(place, path, *found.record)))
      return;
    kept_.insert(where);
    // With no record, only a name that is a frame or a row of an input in the run shows it to be a golden.
    const bool is_numbered = without_frame(path.stem()) != path.stem().native() || is_number(path.stem().native());
    if (found.has_chunk || (claim == Claim::disowned && is_numbered)) {
      found_.goldens.emplace(file, place.folder);
    } else {
      found_.strays.push_back(file);
    }
  }

  const TestRequest& request_;
  const fs::path& goldens_;
  const ReadRoot& root_;
  bool has_own_frames_;
  bool mirrors_folder_ = false;
  std::set<fs::path> kept_;
  std::map<const jobs::Input*, Known> known_;
  std::map<fs::path, Place> places_;
  std::map<fs::path, const jobs::Input*> in_run_;
  std::multimap<std::string, const jobs::Input*> by_file_name_;
  std::map<fs::path, std::optional<std::multimap<std::string, fs::path>>> listings_;
  Orphans found_;
};

}  // namespace

Orphans find_orphans(const TestRequest& request, const jobs::Batch& batch, const Suite& suite) {
  OrphanFinder finder(request, batch, suite);
  for (const fs::path& operand : request.inputs) {
    if (batch.root().holds(operand) && is_folder(operand)) finder.add_folder(operand);
  }
  return std::move(finder).find();
}

}  // namespace offstage::golden
