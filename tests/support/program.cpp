#include "support/program.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <system_error>

#include "image/codec/decode.hpp"
#include "spec/json.hpp"

namespace offstage::test {
namespace {

namespace fs = std::filesystem;

Descriptor opened(int number) {
  if (number < 0) throw std::system_error(errno, std::generic_category(), "cannot set up the program's streams");
  return Descriptor(number);
}

Descriptor memory_file(const std::string& content = "") {
  Descriptor file = opened(memfd_create("stream", MFD_CLOEXEC));
  if (pwrite(file.number(), content.data(), content.size(), 0) != std::ssize(content)) {
    throw std::system_error(errno, std::generic_category(), "cannot write the program's input");
  }
  return file;
}

struct Channel {
  Descriptor reader;
  Descriptor writer;
};

Channel open_pipe() {
  std::array ends{-1, -1};
  const bool made = pipe2(ends.data(), O_CLOEXEC) == 0;
  return {opened(made ? ends[0] : -1), opened(ends[1])};
}

Channel open_terminal() {
  Descriptor reader = opened(posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC));
  std::array<char, 64> name{};
  unlockpt(reader.number());
  ptsname_r(reader.number(), name.data(), name.size());
  return {std::move(reader), opened(open(name.data(), O_WRONLY | O_NOCTTY | O_CLOEXEC))};
}

std::string read_to_end(const Descriptor& file) {
  std::string text;
  std::array<char, 4096> block{};
  for (ssize_t count = 0; (count = read(file.number(), block.data(), block.size())) > 0;) {
    text.append(block.data(), static_cast<std::size_t>(count));
  }
  return text;
}

std::vector<std::string> environment_with(const std::map<std::string, std::string>& changes) {
  std::vector<std::string> entries;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string text = *entry;
    const std::string name = text.substr(0, text.find('='));
    if (name != "DISPLAY" && name != "WAYLAND_DISPLAY" && !changes.contains(name)) entries.push_back(text);
  }
  for (const auto& [name, value] : changes) entries.push_back(std::string(name).append("=").append(value));
  return entries;
}

std::vector<char*> pointers_to(std::vector<std::string>& words) {
  std::vector<char*> pointers(words.size() + 1);
  std::transform(words.begin(), words.end(), pointers.begin(), [](std::string& word) { return word.data(); });
  return pointers;
}

bool set_limit(int resource, std::size_t bytes) {
  const rlimit limit{bytes, bytes};
  return bytes == 0 || setrlimit(resource, &limit) == 0;
}

}  // namespace

fs::path project_folder() { return OFFSTAGE_PROJECT_FOLDER; }

bool can_limit_memory() { return std::string_view(OFFSTAGE_FLAGS).find("-fsanitize") == std::string_view::npos; }

spec::Value Outcome::json() const { return spec::parse_json(as_bytes(out), "standard output").root; }

std::string json_at(const spec::Value& object, const std::string& key) {
  const spec::Value* const member = object.find(key);
  return member == nullptr ? "absent" : spec::write_json(*member, spec::Layout::compact);
}

Outcome Program::run(const std::vector<std::string>& arguments, const RunOptions& options) const {
  std::vector<std::string> words{OFFSTAGE_PROGRAM};
  words.insert(words.end(), arguments.begin(), arguments.end());
  std::vector<std::string> environment = environment_with(options.environment);
  const std::vector<char*> argv = pointers_to(words);
  const std::vector<char*> envp = pointers_to(environment);

  const Descriptor input = memory_file(options.input);
  const bool captured = options.output.empty();
  const Descriptor output = captured ? memory_file() : opened(open(options.output.c_str(), O_WRONLY | O_CLOEXEC));
  Channel messages = options.terminal ? open_terminal() : open_pipe();

  const pid_t child = fork();
  if (child < 0) throw std::system_error(errno, std::generic_category(), "cannot start the program");
  if (child == 0) {
    constexpr unsigned patience_seconds = 120;
    alarm(patience_seconds);
    dup2(input.number(), STDIN_FILENO);
    dup2(output.number(), STDOUT_FILENO);
    dup2(messages.writer.number(), STDERR_FILENO);
    if (chdir(folder().c_str()) == 0 && set_limit(RLIMIT_DATA, options.memory_limit) &&
        set_limit(RLIMIT_FSIZE, options.file_limit)) {
      execve(argv.front(), argv.data(), envp.data());
    }
    _exit(127);
  }

  messages.writer = Descriptor();
  Outcome outcome{.err = read_to_end(messages.reader)};
  int status = 0;
  waitpid(child, &status, 0);
  outcome.status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
  if (captured && lseek(output.number(), 0, SEEK_SET) == 0) outcome.out = read_to_end(output);
  return outcome;
}

std::string Program::read(const fs::path& name) const { return std::string(as_text(read_file(folder() / name))); }

image::StraightBitmap Program::picture(const fs::path& name) const { return image::decode(read_file(folder() / name)); }

std::vector<std::string> Program::files(const fs::path& below) const {
  std::vector<std::string> names;
  if (!fs::exists(folder() / below)) return names;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder() / below)) {
    if (!entry.is_directory()) names.push_back(entry.path().lexically_relative(folder() / below).string());
  }
  std::sort(names.begin(), names.end());
  return names;
}

}  // namespace offstage::test
