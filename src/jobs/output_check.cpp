#include "jobs/output_check.hpp"

#include <algorithm>
#include <map>
#include <optional>
#include <unordered_map>
#include <utility>

#include "base/digest.hpp"
#include "base/error.hpp"
#include "base/spelling.hpp"
#include "base/standard_streams.hpp"
#include "jobs/file_identity.hpp"

namespace offstage::jobs {
namespace {

namespace fs = std::filesystem;

/// Says where a path will lead once its folders are made.
class Destinations {
 public:
  fs::path of(const fs::path& path) {
    if (fs::path folder = path.parent_path(); resolved_.empty() || folder != folder_) {
      folder_ = std::move(folder);
      resolved_ = resolve(folder_);
    }
    return resolved_ / path.filename();
  }

 private:
  /// A step at a time: `..` after a folder that is not there yet may come back to a link that is.
  static fs::path resolve(const fs::path& folder) {
    std::error_code error;
    fs::path reached = fs::current_path(error);
    for (const fs::path& step : folder) {
      const fs::path real = fs::canonical(reached / step, error);
      reached = error ? (reached / step).lexically_normal() : real;
    }
    return reached;
  }

  fs::path folder_;
  fs::path resolved_;
};

Digest key_of(const fs::path& path) { return Digest::of(as_bytes(path.native())); }

/// What is already where an output would go.
class Obstacles {
 public:
  explicit Obstacles(const std::set<std::string>& files_read) : files_read_(files_read) {}

  void refuse(const fs::path& output, const fs::path& destination) {
    const std::optional<FileIdentity> identity = identity_of(destination);
    if (!identity) return;
    if (const auto input = inputs().find(*identity); input != inputs().end()) {
      throw bad_input("the output {} would overwrite the input {}", in_quotes(output.string()),
                      in_quotes(input->second));
    }
    if (std::error_code absent; fs::is_directory(destination, absent)) {
      throw machine_fault("cannot write: it is a folder").at({.file = output.string()});
    }
  }

 private:
  /// Found on first need: a run into an empty folder has none.
  const std::map<FileIdentity, std::string_view>& inputs() {
    if (!inputs_.empty()) return inputs_;
    for (const std::string& path : files_read_) {
      if (const auto identity = identity_of(path)) inputs_.emplace(*identity, path);
    }
    return inputs_;
  }

  const std::set<std::string>& files_read_;
  std::map<FileIdentity, std::string_view> inputs_;
};

/// Two spellings look like a column's placeholder and are not.
std::string_view advice_for_rows(std::string_view pattern) {
  if (pattern.find("{{") != std::string_view::npos) return "a placeholder in the output's name has single braces";
  if (pattern.find("{name}") != std::string_view::npos) {
    return "{name} is the input's name: write {Name} for a column of that name, or add {row}";
  }
  return "the output's name must tell them apart, as {row} does";
}

class OutputChecker {
 public:
  OutputChecker(const Plan& plan, const std::set<std::string>& files_read) : plan_(plan), obstacles_(files_read) {}

  /// Throws why a file of the plan cannot be written. Files must rise.
  void claim(std::int64_t file) {
    const Task task = plan_.task(file);
    const fs::path destination = destinations_.of(task.output);
    const Digest key = key_of(destination);
    if (const auto earlier = files_.find(key); earlier != files_.end()) {
      throw collision(plan_.task(earlier->second), task);
    }
    if (const auto earlier = folders_.find(key); earlier != folders_.end()) throw in_the_way(file, earlier->second);
    obstacles_.refuse(task.output, destination);
    claim_folders(file, task.output, destination);
    files_.emplace(key, file);
  }

 private:
  void claim_folders(std::int64_t file, const fs::path& output, const fs::path& destination) {
    std::vector<Digest> needed;
    for (fs::path folder = destination.parent_path(); folder.has_relative_path(); folder = folder.parent_path()) {
      const Digest key = key_of(folder);
      if (folders_.contains(key)) break;
      if (const auto earlier = files_.find(key); earlier != files_.end()) throw in_the_way(earlier->second, file);
      std::error_code absent;
      if (const fs::file_status status = fs::status(folder, absent); fs::exists(status) && !fs::is_directory(status)) {
        throw machine_fault("cannot write: {} is a file, not a folder", in_quotes(folder.filename().string()))
            .at({.file = output.string()});
      }
      needed.push_back(key);
    }
    for (const Digest& key : needed) folders_.emplace(key, file);
  }

  Error in_the_way(std::int64_t file, std::int64_t below) const {
    return bad_input("{} would be both a file and the folder of {}", in_quotes(plan_.task(file).output.string()),
                     in_quotes(plan_.task(below).output.string()));
  }

  Error collision(const Task& first, const Task& second) const {
    const std::string output = in_quotes(second.output.string());
    if (first.subject == second.subject) {
      return bad_input("frames {} and {} would both be written to {}; put {{frame}} in the output's name", first.frame,
                       second.frame, output);
    }
    const Batch& batch = plan_.batch();
    const Subject one = batch[first.subject];
    const Subject other = batch[second.subject];
    if (one.input == other.input && one.frame != nullptr) {
      return bad_input("the frames {} and {} would both be written to {}; {}", in_quotes(one.sprite()),
                       in_quotes(other.sprite()), output,
                       plan_.pattern().has_sprite()
                           ? "their names give one {sprite}"
                           : "put {sprite} in the output's name, or see them together with \"offstage sheet\"");
    }
    if (one.input == other.input) {
      return bad_input("{} and {} would both be written to {}; {}", batch.describe_row(one), batch.describe_row(other),
                       output, advice_for_rows(plan_.pattern().text()));
    }
    std::string_view advice = "the output's name must tell them apart, as {name} does";
    if (one.input->name() == other.input->name()) {
      advice = one.input->folder == other.input->folder ? "take inputs of one name in separate runs"
                                                        : "the output's name must tell them apart, as {dir} does";
    }
    return bad_input("{} and {} would both be written to {}; {}", batch.describe(one), batch.describe(other), output,
                     advice);
  }

  const Plan& plan_;
  Obstacles obstacles_;
  Destinations destinations_;
  /// By destination, the first file of the plan that is written there, or below there.
  std::unordered_map<Digest, std::int64_t> files_;
  std::unordered_map<Digest, std::int64_t> folders_;
};

}  // namespace

void check_outputs(const Plan& plan, const std::set<std::string>& files_read, Findings& findings) {
  if (plan.pattern().is_stream()) {
    if (!image::is_animated(plan.pattern().format()) || plan.file_count() <= 1) return;
    throw bad_input("standard output holds one animated file, and this run makes {}", plan.file_count());
  }
  OutputChecker checker(plan, files_read);
  const Input* last_refused = nullptr;
  for (std::int64_t file = 0; file < plan.file_count(); ++file) {
    const std::int64_t subject = plan.subject_of(file);
    if (findings.has_failed(subject)) continue;
    try {
      checker.claim(file);
    } catch (const Error& error) {
      // With no {sprite}, every later frame of an atlas meets the same.
      const Input* const input = plan.batch()[subject].input;
      const bool is_news = input->kind != InputKind::atlas || plan.pattern().has_sprite() || input != last_refused;
      findings.fail(subject, is_news ? error : Error(error.fault(), std::vector<Diagnostic>()));
      last_refused = input;
    }
  }
}

void check_pages(std::span<const fs::path> pages, const std::set<std::string>& files_read) {
  if (!pages.empty() && is_standard_stream(pages.front())) {
    if (pages.size() == 1) return;
    throw bad_input("standard output holds one page, and this sheet has {}; write files, or lower --size",
                    pages.size());
  }
  Destinations destinations;
  Obstacles obstacles(files_read);
  std::set<fs::path> taken;
  for (const fs::path& page : pages) {
    const fs::path destination = destinations.of(page);
    if (!taken.insert(destination).second) {
      throw bad_input(
          "two pages would both be written to {}; the output's name must tell them apart, as {{name}}/{{page}} does",
          in_quotes(page.string()));
    }
    obstacles.refuse(page, destination);
  }
}

void drop_earlier_outputs(std::vector<Input>& inputs, const OutputPattern& pattern) {
  const auto may_be_output = [](const Input& input) { return input.kind == InputKind::picture && !input.is_named; };
  if (pattern.is_stream() || !pattern.variables().empty() || std::ranges::none_of(inputs, may_be_output)) return;

  std::set<FileIdentity> outputs;
  std::set<FileIdentity> own_outputs;  ///< These stay, to be refused: they would be written over themselves.
  const auto add_output = [&](const Subject& subject) {
    try {
      const auto output = identity_of(output_of(pattern, subject, {}, 0));
      if (output) (output == identity_of(subject.input->path) ? own_outputs : outputs).insert(*output);
    } catch (const Error&) {
      return;  // check_outputs reports it.
    }
  };
  for (const Input& input : inputs) {
    if (input.kind != InputKind::atlas) {
      add_output({&input});
      continue;
    }
    for (const assets::AtlasFrame& frame : input.atlas.atlas->frames()) add_output({.input = &input, .frame = &frame});
  }
  if (outputs.empty()) return;
  std::erase_if(inputs, [&](const Input& input) {
    const auto identity = may_be_output(input) ? identity_of(input.path) : std::nullopt;
    return identity && outputs.contains(*identity) && !own_outputs.contains(*identity);
  });
}

}  // namespace offstage::jobs
