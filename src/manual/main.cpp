// offstage_manual FOLDER: writes the files that are installed with the program.
#include <cstdio>
#include <exception>
#include <filesystem>

#include "base/io/files.hpp"
#include "jobs/inputs/loader.hpp"
#include "manual/pages.hpp"
#include "scene/load/describe.hpp"
#include "spec/json.hpp"

namespace offstage::manual {
namespace {

void write_all(const std::filesystem::path& folder) {
  const auto write = [&](const char* name, const std::string& text) { write_file(folder / name, as_bytes(text)); };
  const std::vector<cli::Command> commands = cli::all_commands();
  write("offstage.1", man_page(commands));
  write("offstage.bash", bash_completion(commands));
  write("_offstage", zsh_completion(commands));
  write("offstage.fish", fish_completion(commands));
  write("scene.schema.json",
        spec::write_json(scene::json_schema(jobs::full_catalogue()), spec::Layout::indented) + '\n');
}

}  // namespace
}  // namespace offstage::manual

int main(int argc, char** argv) {
  try {
    if (argc != 2) throw offstage::bad_input("usage: offstage_manual FOLDER");
    offstage::manual::write_all(argv[1]);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
  }
}
