#include "golden/orphans.hpp"

#include <algorithm>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <utility>

#include "base/io/files.hpp"
#include "base/io/paths.hpp"
#include "golden/golden_path.hpp"
#include "golden/record/recorder.hpp"
#include "jobs/inputs/input_kind.hpp"

namespace offstage::golden {
namespace {

namespace fs = std::filesystem;

/// Files by their names as inputs.
using Listing = std::multimap<std::string, fs::path>;

/// Sorted. Links are left out, so that nothing is deleted through one.
std::vector<fs::directory_entry> entries_of(const fs::path& folder) {
  std::vector<fs::directory_entry> entries;
  std::error_code error;
  for (fs::directory_iterator entry(folder, error), end; entry != end; entry.increment(error)) {
    std::error_code unknown;
    // A key may start with a dot. macOS leaves a `._` file beside each of another disk's.
    const std::string name = entry->path().filename();
    const bool is_hidden = name.starts_with("._") || (name.starts_with('.') && !name.ends_with(".png"));
    if (!is_hidden && !entry->is_symlink(unknown)) entries.push_back(*entry);
  }
  std::ranges::sort(entries);
  return entries;
}

bool is_folder(const fs::path& path) {
  std::error_code absent;
  return fs::is_directory(path, absent);
}

/// Not if that cannot be learnt.
bool is_gone(const fs::path& path) {
  std::error_code error;
  return fs::symlink_status(path, error).type() == fs::file_type::not_found;
}

FoundRecord read_record(const fs::path& file) {
  try {
    return find_record(read_file(file));
  } catch (const Error&) {
    return {};  // What cannot be read is not known to be a golden.
  }
}

/// Its paths are settled, but for those that are shown.
class OrphanFinder {
 public:
  OrphanFinder(const TestRequest& request, const Suite& suite, jobs::Loader& loader)
      : request_(request), batch_(suite.batch()), loader_(loader), seen_(suite.files_read()) {
    const jobs::Batch& batch = batch_;
    std::map<const jobs::Input*, TestedInput*> by_input;
    for (const jobs::Input& input : batch.inputs()) {
      const fs::path shown = golden_folder_of(input, request.goldens);
      const fs::path folder = settled(shown);
      const fs::path path = settled_input(input.path);
      places_[folder].shown = shown;
      places_[folder].names.insert(input.name());
      homes_.emplace(folder, path.parent_path());
      in_run_.emplace(input.name(), &input);
      const SceneData& data = suite.data().of(input);
      by_input[&input] = &(tested_[{folder, path}] = {.is_scene = input.kind == jobs::InputKind::scene,
                                                      .may_make_more = request.frames || data.leaves_out_own_table,
                                                      .may_have_rows = data.has_variables,
                                                      .always_has_rows = data.has_own_tables});
    }
    for (const Test& test : suite.tests()) {
      const jobs::Subject subject = batch[test.subject];
      TestedInput& tested = *by_input.at(subject.input);
      tested.has_rows = batch.has_row(subject);
      tested.may_make_more = tested.may_make_more || test.error;
      seen_.insert(settled(test.golden));
    }
    for (const fs::path& operand : request.inputs) {
      if (!batch.root().holds(operand) || !is_folder(operand)) continue;
      operands_.push_back(settled(operand));
      request.goldens.empty() ? add_folders_below(operand, {}) : add_whole(request.goldens);
    }
  }

  Orphans find() && {
    for (const auto& entry : places_) {
      // Under --golden, the whole folder takes in those below it.
      if (batch_.root().holds(entry.second.shown) && (!mirrors() || entry.second.is_whole)) search(entry.second, {});
    }
    std::ranges::sort(found_.strays);
    return std::move(found_);
  }

 private:
  enum class Standing : std::uint8_t { kept, untested_row, stray, orphan };

  /// What the run has learnt of an input.
  struct TestedInput {
    bool is_scene = false;
    bool has_rows = false;
    bool may_make_more = false;
    bool may_have_rows = false;
    bool always_has_rows = false;
  };

  /// A folder of goldens.
  struct GoldenFolder {
    fs::path shown;
    std::set<std::string> names;  ///< Of the run's inputs that have goldens here.
    bool is_whole = false;        ///< It is a searched folder's, so all its goldens are in question.
  };

  bool mirrors() const { return !request_.goldens.empty() && !operands_.empty(); }

  void add_whole(const fs::path& folder) {
    GoldenFolder& place = places_[settled(folder)];
    place.shown = folder;
    place.is_whole = true;
  }

  void add_folders_below(const fs::path& folder, const fs::path& below) {
    for (const fs::directory_entry& entry : entries_of(folder)) {
      const fs::path name = entry.path().filename();
      if (!is_folder(entry) || request_.skipped.skips_folder(below / name)) continue;
      name == jobs::golden_folder ? add_whole(entry) : add_folders_below(entry, below / name);
    }
  }

  void search(const GoldenFolder& place, const fs::path& below) {
    for (const fs::directory_entry& entry : entries_of(place.shown / below)) {
      const fs::path path = below / entry.path().filename();
      const auto is_named = [&](const GoldenPath& golden_path) { return place.names.contains(golden_path.name); };
      if (!place.is_whole && below.empty() && !place.names.contains(path) && !is_named(parse_golden_path(path)))
        continue;
      if (std::error_code unknown; entry.is_directory(unknown)) {
        if (!mirrors() || !request_.skipped.skips_folder(path)) search(place, path);
      } else if (entry.is_regular_file(unknown) && path.extension() == ".png") {
        consider(place, entry);
      }
    }
  }

  void consider(const GoldenFolder& place, const fs::path& shown) {
    const fs::path file = settled(shown);
    if (!seen_.insert(file).second) return;
    const FoundRecord found = read_record(file);
    const Standing standing = found.record ? judge(file, *found.record) : judge_by_name(file, found.has_chunk, place);
    if (found.record || standing == Standing::orphan)
      note_if_left(place, shown, found.record.value_or(Record()), standing);
    switch (standing) {
      case Standing::kept: break;
      case Standing::untested_row: ++found_.untested_rows[shown.parent_path()]; break;
      case Standing::stray: found_.strays.push_back(shown); break;
      case Standing::orphan: found_.goldens.emplace(shown, place.shown);
    }
  }

  void note_if_left(const GoldenFolder& place, const fs::path& shown, const Record& record, Standing standing) {
    const fs::path file = settled(shown);
    const GoldenPath golden_path = parse_golden_path(file, record);
    const std::set<fs::path> homes = homes_of(golden_path.folder);
    if (homes.empty() || is_of_another_view(record, request_.view)) return;
    const bool is_input_gone = !ask_inputs_at(golden_path, record.input);
    // An input that has moved has a namesake, for whose sake its golden is kept.
    const bool is_displaced = is_input_gone && place.is_whole && request_.goldens.empty() && record.source.empty();
    const fs::path source = (file.parent_path() / record.source).lexically_normal();
    if (standing != Standing::orphan && !is_displaced) return;
    if (!record.source.empty() && !homes.contains(source.parent_path())) return;

    const fs::path input = golden_path.folder / golden_path.name;
    const std::string variant = (file.parent_path() / file.stem()).native().substr(input.native().size());
    const auto operand =
        std::ranges::find_if(operands_, [&](const fs::path& each) { return is_within(*homes.begin(), each); });
    const fs::path below = operand != operands_.end() ? homes.begin()->lexically_relative(*operand) : fs::path();
    // Only since version 2 does a record always say so if --golden placed it.
    found_.left.push_back({shown,
                           place.shown,
                           (below / golden_path.name).lexically_normal().string() + variant,
                           standing == Standing::orphan || record.version > 1,
                           {.input = input,
                            .variant = variant,
                            .record = [file] { return read_record(file).record; },
                            .is_input_gone = is_input_gone}});
  }

  Standing judge(const fs::path& file, const Record& record) {
    const GoldenPath golden_path = parse_golden_path(file, record);
    const bool is_other_view = is_of_another_view(record, request_.view);
    // A golden that was renamed with its input passes, and so keeps a record that names the old one.
    const bool names_source = !record.source.empty() && jobs::Input{record.input}.name() == golden_path.name;
    const fs::path source = names_source ? (file.parent_path() / record.source).lexically_normal() : fs::path();
    const bool is_unseen = names_source && !batch_.root().holds(source);
    if (is_unseen || (names_source && !is_gone(source)))
      return is_other_view ? Standing::kept : ask(source, golden_path);
    if (const auto standing = ask_inputs_at(golden_path, record.input))
      return is_other_view ? Standing::kept : *standing;
    if (names_source && is_searched(source)) return has_moved(source, golden_path) ? Standing::kept : Standing::orphan;
    if (operands_.empty() || (names_source && !is_gone(source.parent_path()))) return Standing::kept;
    return judge_without_source(golden_path, record, is_other_view);
  }

  /// No input lies where this run would look for the golden's, and its record does not say where else to look.
  Standing judge_without_source(const GoldenPath& golden_path, const Record& record, bool is_other_view) {
    const bool is_in_place = std::ranges::any_of(homes_of(golden_path.folder), is_folder);
    if (!is_in_place || !request_.goldens.empty() || is_other_view) {
      if (has_namesake_in_project(golden_path, record.input)) return Standing::kept;
      return is_in_place ? Standing::orphan : Standing::stray;
    }
    // A folder that is called golden may also be what --golden names for inputs elsewhere. Then those have none beside
    // them, or it has no input beside it and lies below theirs.
    const auto [first, last] = in_run_.equal_range(golden_path.name);
    const auto lacks_goldens = [](const auto& each) { return !is_folder(golden_folder_of(*each.second, {})); };
    if (std::any_of(first, last, lacks_goldens)) return Standing::kept;
    if (homes_.contains({golden_path.folder, golden_path.folder.parent_path()})) return Standing::orphan;
    const fs::path project = project_around(golden_path.folder.parent_path());
    for (fs::path above = golden_path.folder.parent_path(); above != project && above.has_relative_path();) {
      above = above.parent_path();
      if (batch_.root().holds(above) && holds_input(files_in(above), golden_path, record.input)) return Standing::stray;
    }
    return Standing::orphan;
  }

  /// For a picture whose record is missing or cannot be read.
  Standing judge_by_name(const fs::path& file, bool has_chunk, const GoldenFolder& place) {
    const GoldenPath golden_path = parse_golden_path(file);
    std::optional<Standing> standing = ask_inputs_at(golden_path, "");
    if (standing == Standing::orphan && !has_chunk && !golden_path.is_numbered) return Standing::stray;
    if (standing) return *standing;
    // It may be an atlas's frame.
    const fs::path top = settled(place.shown);
    for (fs::path folder = file.parent_path(); !standing && folder != top; folder = folder.parent_path())
      standing = ask_inputs_at({folder.parent_path(), folder.filename()}, "");
    return standing.value_or(Standing::orphan) == Standing::orphan ? Standing::stray : Standing::kept;
  }

  /// What the run shows of a golden that would be this input's, and that no test has made.
  Standing ask(const fs::path& input, const GoldenPath& golden_path) const {
    const auto found = tested_.find({golden_path.folder, input});
    if (found == tested_.end()) return Standing::kept;
    const TestedInput& tested = found->second;
    if (tested.may_make_more) return Standing::kept;
    if (!tested.is_scene || tested.has_rows == golden_path.is_row) return Standing::orphan;
    // A scene may be tested both with --data and without it, in two runs.
    if (!golden_path.is_row) return tested.always_has_rows ? Standing::orphan : Standing::kept;
    if (!tested.may_have_rows) return Standing::orphan;
    return request_.variables.tables.empty() ? Standing::untested_row : Standing::kept;
  }

  /// Nothing if there is no file whose golden this run would put there.
  std::optional<Standing> ask_inputs_at(const GoldenPath& golden_path, std::string_view recorded_input) {
    std::optional<Standing> safest;
    for (const fs::path& home : homes_of(golden_path.folder)) {
      const Listing& files = files_in(home);
      if (unreadable_.contains(home)) return Standing::kept;
      for (auto [each, end] = files.equal_range(golden_path.name); each != end; ++each) {
        const fs::path& file = each->second;
        if (jobs::is_document_name(file) || file.filename() == recorded_input ||
            tested_.contains({golden_path.folder, file}))
          safest = std::min(safest.value_or(Standing::orphan), ask(file, golden_path));
      }
    }
    return safest;
  }

  /// The folders whose inputs would have their goldens in `folder`, in this run.
  std::set<fs::path> homes_of(const fs::path& folder) const {
    std::set<fs::path> homes;
    for (auto each = homes_.lower_bound({folder, {}}); each != homes_.end() && each->first == folder; ++each)
      homes.insert(each->second);
    if (request_.goldens.empty()) {
      if (folder.filename() == jobs::golden_folder) homes.insert(folder.parent_path());
    } else if (const fs::path top = settled(request_.goldens); is_within(folder, top)) {
      for (const fs::path& operand : operands_) homes.insert(settled(operand / folder.lexically_relative(top)));
    }
    return homes;
  }

  /// Whether the run would have found a file there.
  bool is_searched(const fs::path& file) const {
    return std::ranges::any_of(operands_, [&](const fs::path& operand) {
      if (!is_within(file, operand)) return false;
      const fs::path below = file.lexically_relative(operand);
      for (fs::path folder = below.parent_path(); !folder.empty(); folder = folder.parent_path()) {
        if (request_.skipped.skips_folder(folder)) return false;
      }
      return !request_.skipped.skips_file(below);
    });
  }

  /// Whether a folder of inputs was renamed, and the folder of goldens that mirrors it too.
  bool has_moved(const fs::path& source, const GoldenPath& golden_path) const {
    const fs::path name = golden_path.folder.filename();
    const auto [first, last] = in_run_.equal_range(golden_path.name);
    return name != source.parent_path().filename() && std::any_of(first, last, [&](const auto& each) {
             return settled(each.second->path.parent_path()).filename() == name;
           });
  }

  const Listing& files_in(const fs::path& folder) {
    const auto [listing, is_new] = listings_.try_emplace(folder);
    if (!is_new) return listing->second;
    std::error_code error;
    for (fs::directory_iterator entry(folder, error), end; entry != end; entry.increment(error))
      listing->second.emplace(jobs::Input{entry->path()}.name(), entry->path());
    if (error && !is_gone(folder) && error != std::errc::not_a_directory) unreadable_.insert(folder);
    return listing->second;
  }

  /// Whether one of the files has the golden's name, and can be tested or is too broken to tell.
  bool holds_input(const Listing& files, const GoldenPath& golden_path, std::string_view recorded_input) const {
    const auto [first, last] = files.equal_range(golden_path.name);
    return std::any_of(first, last, [&](const auto& each) {
      if (!jobs::is_document_name(each.second) && each.second.filename() != recorded_input) return false;
      const jobs::FileKind kind = jobs::kind_of_named_file(each.second, loader_);
      return kind.input || kind.unparsed;
    });
  }

  bool has_namesake_in_project(const GoldenPath& golden_path, std::string_view recorded_input) {
    if (in_run_.contains(golden_path.name)) return true;
    if (!project_files_) {
      std::set<fs::path> projects;
      for (const fs::path& operand : operands_) {
        const fs::path project = project_around(operand);
        projects.insert(batch_.root().holds(project) ? project : operand);
      }
      project_files_.emplace();
      for (const fs::path& project : projects) {
        for (const fs::path& file : jobs::search_folder(project, {batch_.root()}).files)
          project_files_->emplace(jobs::Input{file}.name(), project / file);
      }
    }
    return holds_input(*project_files_, golden_path, recorded_input);
  }

  const TestRequest& request_;
  const jobs::Batch& batch_;
  jobs::Loader& loader_;
  std::set<fs::path> seen_;  ///< What the run uses, and what has been judged.
  std::vector<fs::path> operands_;
  std::map<fs::path, GoldenFolder> places_;
  std::set<std::pair<fs::path, fs::path>> homes_;  ///< Each input's folder of goldens, and its own folder.
  std::map<std::pair<fs::path, fs::path>, TestedInput> tested_;  ///< By the folder of goldens, and the input.
  std::multimap<std::string, const jobs::Input*> in_run_;        ///< By name.
  std::map<fs::path, Listing> listings_;
  std::set<fs::path> unreadable_;
  std::optional<Listing> project_files_;  ///< Found on first need.
  Orphans found_;
};

}  // namespace

Orphans find_orphans(const TestRequest& request, const Suite& suite, jobs::Loader& loader) {
  return OrphanFinder(request, suite, loader).find();
}

std::map<const Test*, LeftGolden> find_renames(const TestRequest& request, const Suite& suite, jobs::Loader& loader) {
  std::vector<const Test*> missing;
  std::vector<Unmatched> tests;
  // An input that is named alone may have had another name in its folder.
  std::set<fs::path> folders;
  for (const Test& test : suite.tests()) {
    if (test.error || !is_gone(test.golden)) continue;
    const jobs::Input& input = suite.input_of(test);
    missing.push_back(&test);
    tests.push_back(suite.unmatched(test, settled(golden_folder_of(input, request.goldens)) / input.name()));
    if (input.is_named) folders.insert(input.path.has_parent_path() ? input.path.parent_path() : ".");
  }
  if (missing.empty()) return {};
  TestRequest wider = request;
  wider.inputs.insert(wider.inputs.end(), folders.begin(), folders.end());
  const std::vector<LeftGolden> left = find_orphans(wider, suite, loader).left;
  std::vector<Unmatched> goldens;
  goldens.reserve(left.size());
  for (const LeftGolden& each : left) goldens.push_back(each.unmatched);
  std::map<const Test*, LeftGolden> renames;
  for (const auto& [test, golden] : match_renames(goldens, tests)) renames.emplace(missing[test], left[golden]);
  return renames;
}

}  // namespace offstage::golden
