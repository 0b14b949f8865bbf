#include <algorithm>
#include <array>

#include "base/strings/spelling.hpp"
#include "cli/args/command.hpp"
#include "cli/args/shared_flags.hpp"
#include "cli/session.hpp"
#include "jobs/check.hpp"
#include "jobs/failure.hpp"

namespace offstage::cli {
namespace {

/// Adds `checked` to the JSON, and gives the same as a line.
std::string count_checked(const jobs::CheckReport& report, Reply& reply) {
  using jobs::InputKind;
  struct Noun {
    InputKind kind;
    std::string_view one;
    std::string_view many;
  };
  constexpr auto nouns = std::to_array<Noun>({{InputKind::scene, "scene", "scenes"},
                                              {InputKind::atlas, "atlas", "atlases"},
                                              {InputKind::emitter, "emitter", "emitters"},
                                              {InputKind::map, "map", "maps"},
                                              {InputKind::picture, "picture", "pictures"},
                                              {InputKind::font, "font", "fonts"},
                                              {InputKind::shader, "shader", "shaders"}});
  spec::Value counts = spec::Value::object();
  std::string listed;
  for (const auto& [kind, one, many] : nouns) {
    const std::size_t count = report.counts.contains(kind) ? report.counts.at(kind) : 0;
    counts.set(many, count);
    if (count > 0) listed += fmt::format("{}{} {}", listed.empty() ? "" : ", ", count, count == 1 ? one : many);
  }
  reply.report.set("checked", std::move(counts));
  const std::size_t passed_over = jobs::unused_files(report.passed_over, report.files_read).size();
  return fmt::format("checked {}; passed over {}\n", listed.empty() ? "nothing" : listed, counted(passed_over, "file"));
}

void run_check(const Arguments& arguments, Session& session) {
  const jobs::CheckRequest request{.inputs = {arguments.operands().begin(), arguments.operands().end()},
                                   .variables = read_variables(arguments),
                                   .frames = read_frames(arguments).value_or(jobs::UsualFrame{}),
                                   .view = read_view(arguments),
                                   .is_strict = arguments.has("--strict"),
                                   .skipped = read_skipped(arguments)};
  const jobs::CheckReport report = jobs::check_files(request, session.loader(arguments), session.workers(arguments));
  session.reply().warnings = report.warnings;
  session.reply().list_unused(report.passed_over, report.files_read);
  const auto is_folder = [](const std::filesystem::path& path) {
    std::error_code absent;
    return std::filesystem::is_directory(path, absent);
  };
  std::string counts = count_checked(report, session.reply());
  if (std::ranges::any_of(request.inputs, is_folder)) session.reply().text = std::move(counts);
  if (!report.errors.empty()) throw jobs::joined(report.errors);
}

}  // namespace

Command check_command() {
  Flag frames = frames_flag();
  frames.help =
      "Frames from A up to but not including B. Default: frame 0, or half the longest life of a particle plist";
  return {.name = "check",
          .summary =
              "List every error in scenes, their tables' rows, and a folder's art, fonts and shaders, without drawing",
          .operands = {"INPUT", true},
          .flags = flags_of(
              {moment_flags(), {frames}, view_flags(), loading_flags(), {skip_flag(), jobs_flag()}, renderer_flags()}),
          .examples = {{"Errors in two scenes", "offstage check scenes/hello.json scenes/water.json"}},
          .report_lists = {"passed_over"},
          .run = run_check};
}

}  // namespace offstage::cli
