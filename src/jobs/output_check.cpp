#include "jobs/output_check.hpp"

#include <sys/stat.h>

#include <map>
#include <optional>
#include <unordered_map>
#include <utility>

#include "base/digest.hpp"
#include "base/error.hpp"
#include "base/spelling.hpp"

namespace offstage::jobs {
namespace {

namespace fs = std::filesystem;

using FileIdentity = std::pair<dev_t, ino_t>;

std::optional<FileIdentity> identity_of(const fs::path& path) {
  struct stat status{};
  if (stat(path.c_str(), &status) != 0) return std::nullopt;
  return FileIdentity{status.st_dev, status.st_ino};
}

std::map<FileIdentity, fs::path> files_read(const Plan& plan) {
  std::map<FileIdentity, fs::path> files;
  const auto add = [&](const fs::path& path) {
    if (const auto identity = identity_of(path)) files.emplace(*identity, path);
  };
  for (const Input& input : plan.inputs()) {
    add(input.path);
    for (const assets::File& file : input.scene.files) add(file.path);
  }
  return files;
}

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

Error collision(const Task& first, const Task& second) {
  const std::string output = in_quotes(second.output.string());
  if (first.input == second.input) {
    return bad_input("frames {} and {} would both be written to {}; put {{frame}} in the output's name", first.frame,
                     second.frame, output)
        .at(first.input->place());
  }
  const bool namesakes = first.input->name() == second.input->name();
  return bad_input("{} and {} would both be written to {}; {}", in_quotes(first.input->path.string()),
                   in_quotes(second.input->path.string()), output,
                   namesakes ? "render inputs of one name in separate runs"
                             : "the output's name must tell them apart, as {name} does");
}

}  // namespace

void check_outputs(const Plan& plan) {
  const std::map<FileIdentity, fs::path> inputs = files_read(plan);
  Destinations destinations;
  std::unordered_map<Digest, std::int64_t> writers;
  for (std::int64_t index = 0; index < plan.size(); ++index) {
    const Task task = plan[index];
    if (!task.slot.is_first()) continue;
    const fs::path destination = destinations.of(task.output);

    const auto [writer, is_first] = writers.emplace(Digest::of(as_bytes(destination.native())), index);
    if (!is_first) throw collision(plan[writer->second], task);

    if (const auto identity = identity_of(destination); identity && inputs.contains(*identity)) {
      throw bad_input("the output {} would overwrite the input {}", in_quotes(task.output.string()),
                      in_quotes(inputs.at(*identity).string()));
    }
  }
}

}  // namespace offstage::jobs
