#include "jobs/plan/earlier_outputs.hpp"

#include <algorithm>
#include <map>
#include <optional>
#include <set>
#include <utility>

#include "base/error.hpp"
#include "base/io/paths.hpp"
#include "base/strings/spelling.hpp"
#include "jobs/file_identity.hpp"
#include "jobs/plan/authorship.hpp"
#include "jobs/plan/plan.hpp"

namespace offstage::jobs {
namespace {

namespace fs = std::filesystem;

/// The files that are already where the pattern puts the inputs' first pictures, but for any that is its own input.
std::set<FileIdentity> files_in_the_outputs_places(const std::vector<Input>& inputs, const OutputPattern& pattern) {
  std::set<FileIdentity> files;
  if (!pattern.variables().empty()) return files;
  const auto add_output = [&](const Subject& subject) {
    try {
      const auto output = identity_of(output_of(pattern, subject, {}, 0));
      if (output && output != identity_of(subject.input->path)) files.insert(*output);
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
  return files;
}

/// Knows the names that a pattern with `{width}` or `{height}` gives the inputs, whatever their sizes are.
class SizedNames {
 public:
  SizedNames(const std::vector<Input>& inputs, const OutputPattern& pattern) {
    if (!pattern.has_size() || !std::ranges::all_of(pattern.variables(), is_size_name)) return;
    const Summary any_size{.variables = std::vector(pattern.variables().size(), std::string(any_number))};
    for (const Input& input : inputs) {
      try {
        makers_.emplace(spelt(output_of(pattern, {&input}, any_size, 0)), input.path);
      } catch (const Error&) {  // NOLINT(bugprone-empty-catch): check_outputs reports it.
      }
    }
  }

  /// Whether it is another input's.
  bool has(const fs::path& file) const { return !makers_.empty() && matches(spelt(file), std::string::npos, 0, file); }

 private:
  static constexpr std::string_view any_number = "98765432109876543210";

  static std::string spelt(const fs::path& path) { return fs::absolute(path).lexically_normal().string(); }

  /// Tries the numbers before `end` in the place of a size, two at most.
  bool matches(const std::string& name, std::size_t end, int replaced, const fs::path& file) const {
    const auto [first, last] = makers_.equal_range(name);
    if (std::any_of(first, last, [&](const auto& maker) { return maker.second != file; })) return true;
    constexpr std::string_view digits = "0123456789";
    for (std::size_t stop = name.find_last_of(digits, end); replaced < 2 && stop != std::string::npos;) {
      const std::size_t before = name.find_last_not_of(digits, stop);  // The path starts with a slash.
      if (matches(std::string(name).replace(before + 1, stop - before, any_number), before, replaced + 1, file))
        return true;
      stop = name.find_last_of(digits, before);
    }
    return false;
  }

  std::multimap<std::string, fs::path> makers_;
};

/// Whether a picture has the output's ending, and lies in an output folder that is below the one that was searched.
bool is_in_output_folder(const Input& input, const OutputPattern& pattern, const std::optional<FileIdentity>& folder) {
  if (!folder || ending_of(input.path) != ending_of(pattern.text())) return false;
  fs::path above = input.path;
  for (fs::path below = input.folder; !below.empty(); below = below.parent_path()) {
    above = above.parent_path();
    if (identity_of(above) == folder) return true;
  }
  return false;
}

}  // namespace

void pass_over_earlier_outputs(FoundInputs& found, const OutputPattern& pattern, bool is_strict) {
  const auto may_be_output = [](const Input& input) { return input.kind == InputKind::picture && !input.is_named; };
  if (pattern.is_stream() || std::ranges::none_of(found.inputs, may_be_output)) return;

  const std::optional<FileIdentity> output_folder = identity_of(pattern.folder());
  std::vector<Input> sources;
  std::vector<fs::path> in_output_folder;
  for (Input& input : found.inputs) {
    const bool is_there = may_be_output(input) && is_in_output_folder(input, pattern, output_folder);
    is_there ? in_output_folder.push_back(input.path) : sources.push_back(std::move(input));
  }
  found.inputs = std::move(sources);

  const std::set<FileIdentity> replaced = files_in_the_outputs_places(found.inputs, pattern);
  const SizedNames sized(found.inputs, pattern);
  const auto is_replaced = [&](const fs::path& file) {
    const auto identity = replaced.empty() ? std::nullopt : identity_of(file);
    return (identity && replaced.contains(*identity)) || sized.has(file);
  };
  std::vector<fs::path> given_up;
  for (const fs::path& file : in_output_folder) {
    if (is_own_picture(file)) {
      found.passed_over.push_back(file);
    } else if (is_replaced(file) && !is_strict && !is_original(file)) {
      found.passed_over.push_back(file);
      given_up.push_back(file);
    } else {
      found.leave_out(file, "it lies in the output's folder, though offstage did not write it", is_strict);
      found.bystanders.push_back(file);
    }
  }
  if (!given_up.empty()) {
    const std::string others = given_up.size() > 1 ? " and of " + counted(given_up.size() - 1, "more picture") : "";
    found.warnings.push_back({{.file = given_up.front().string()},
                              fmt::format("outputs take the place of this{}, which offstage did not sign", others)});
  }
  // Someone else's picture stays an input, which the guard then keeps from being replaced.
  std::erase_if(found.inputs, [&](const Input& input) {
    const bool is_earlier = may_be_output(input) && is_replaced(input.path) && is_own_picture(input.path);
    if (is_earlier) found.passed_over.push_back(input.path);
    return is_earlier;
  });
}

}  // namespace offstage::jobs
