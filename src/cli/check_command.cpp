#include "cli/command.hpp"
#include "cli/session.hpp"
#include "jobs/failure.hpp"
#include "scene/evaluate.hpp"

namespace offstage::cli {
namespace {

void run_check(const Arguments& arguments, Session& session) {
  std::vector<Diagnostic>& warnings = session.reply().warnings;
  std::vector<Error> errors;
  for (const std::string& path : arguments.operands()) {
    try {
      const jobs::Input input = session.loader().load(path);
      warnings.insert(warnings.end(), input.scene.warnings.begin(), input.scene.warnings.end());
      // Some limits are met only once values are worked out.
      scene::rehearse(input.scene, 0, {.scale = 1});
    } catch (...) {
      errors.push_back(jobs::current_error().at({.file = path}));
    }
  }
  if (!errors.empty()) throw jobs::joined(errors);
}

}  // namespace

Command check_command() {
  return {.name = "check",
          .summary = "List every error in scenes, without drawing them",
          .operands = {"INPUT", true},
          .examples = {{"Errors in two scenes", "offstage check scenes/hello.json scenes/water.json"}},
          .run = run_check};
}

}  // namespace offstage::cli
