#include "golden/against/git.hpp"

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <system_error>

#include "base/error.hpp"
#include "base/io/spool.hpp"
#include "base/strings/spelling.hpp"

namespace offstage::golden {
namespace {

/// A hook is given these, and they would point git at another repository or index.
constexpr std::array<std::string_view, 6> variables_of_hooks{
    "GIT_DIR=", "GIT_WORK_TREE=", "GIT_INDEX_FILE=", "GIT_COMMON_DIR=", "GIT_PREFIX=", "GIT_OBJECT_DIRECTORY="};

Git::Words git_environment(const std::filesystem::path& index) {
  Git::Words all{"GIT_OPTIONAL_LOCKS=0"};
  if (!index.empty()) all.push_back("GIT_INDEX_FILE=" + index.native());
  for (char** each = environ; *each != nullptr; ++each) {
    const std::string_view variable = *each;
    if (std::ranges::none_of(variables_of_hooks, [&](std::string_view name) { return variable.starts_with(name); }))
      all.emplace_back(variable);
  }
  return all;
}

std::vector<char*> pointers_to(Git::Words& words) {
  std::vector<char*> pointers(words.size() + 1);
  std::ranges::transform(words, pointers.begin(), [](std::string& word) { return word.data(); });
  return pointers;
}

std::string text_in_spool(const Spool& spool) {
  std::string text;
  spool.read([&](ByteView part) { text += as_text(part); });
  return text;
}

}  // namespace

Git::Outcome Git::attempt(const Words& words, const std::string& input) const {
  Words arguments{"git", "-C", work_tree_.native()};
  for (const char* const setting :
       {"core.hooksPath=/dev/null", "core.fsmonitor=false", "core.splitIndex=false", "index.sparse=false"})
    arguments.insert(arguments.end(), {"-c", setting});
  arguments.insert(arguments.end(), words.begin(), words.end());
  Words environment = git_environment(index_);

  Spool in;
  const Spool out;
  const Spool messages;
  in.append(as_bytes(input));
  lseek(in.descriptor().number(), 0, SEEK_SET);
  posix_spawn_file_actions_t streams;
  posix_spawn_file_actions_init(&streams);
  posix_spawn_file_actions_adddup2(&streams, in.descriptor().number(), STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&streams, out.descriptor().number(), STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&streams, messages.descriptor().number(), STDERR_FILENO);
  pid_t process = 0;
  const int cause =
      posix_spawnp(&process, "git", &streams, nullptr, pointers_to(arguments).data(), pointers_to(environment).data());
  posix_spawn_file_actions_destroy(&streams);
  if (cause != 0) {
    throw machine_fault("cannot start git, which --against needs: {}{}", std::generic_category().message(cause),
                        cause == ENOENT ? "; install the package git, or put it on the PATH" : "");
  }
  int status = 0;
  while (waitpid(process, &status, 0) < 0 && errno == EINTR) {
  }
  if (WIFSIGNALED(status)) throw machine_fault("git was ended by signal {}", WTERMSIG(status));
  return {status == 0, text_in_spool(out), text_in_spool(messages)};
}

std::string Git::run(const Words& words, const std::string& input) const {
  constexpr std::size_t max_bytes = 1000;
  Outcome outcome = attempt(words, input);
  if (outcome.succeeded) return std::move(outcome.out);
  std::string cause(trimmed(outcome.messages).substr(0, max_bytes));
  std::ranges::replace_if(cause, [](char letter) { return letter == '\n' || letter == '\t'; }, ' ');
  throw bad_input("--against: git failed in {}: {}", in_quotes(work_tree_.native()), cause);
}

Git::Words Git::list(const Words& words) const {
  const std::string text = run(words);
  Words entries;
  for (std::size_t start = 0; start < text.size(); start += entries.back().size() + 1)
    entries.push_back(text.substr(start, text.find('\0', start) - start));
  return entries;
}

std::optional<std::string> Git::find_commit(const std::string& revision) const {
  const auto resolve = [&](const std::string& name) -> std::optional<std::string> {
    const Outcome outcome = attempt({"rev-parse", "--verify", "--quiet", name});
    const std::string hash(trimmed(outcome.out));
    const bool is_hash = !hash.empty() && hash.find_first_not_of("0123456789abcdef") == std::string::npos;
    return outcome.succeeded && is_hash ? std::optional(hash) : std::nullopt;
  };
  // git would take it for an option.
  if (revision.starts_with('-')) return std::nullopt;
  // In two steps, as `:/text` would take the suffix for a part of its text.
  const std::optional<std::string> object = resolve(revision);
  return object ? resolve(*object + "^{commit}") : std::nullopt;
}

}  // namespace offstage::golden
