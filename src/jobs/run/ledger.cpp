#include "jobs/run/ledger.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>
#include <utility>

#include "base/error.hpp"
#include "jobs/plan/write_guard.hpp"

namespace offstage::jobs {
namespace {

constexpr std::size_t digest_digits = 32;

std::string fact_of(const Digest& recipe, ByteView content) {
  return Hasher().add(recipe).add(Digest::of(content)).digest().hex();
}

/// The line break comes first, so that it closes whatever a killed run left half written.
std::string ledger_line(std::string_view key, std::string_view fact) { return fmt::format("\n{} {}", key, fact); }

}  // namespace

Ledger::Ledger(std::string folder) : folder_(std::move(folder)), path_(folder_ + ".offstage/ledger") {
  refuse_links(path_, folder_);
  std::error_code error;
  if (std::filesystem::is_other(path_, error)) throw bad_input("this is not a file").at({.file = path_.string()});
  // A file with a second name may be someone else's under that one, so this name gets a copy of its own.
  if (std::filesystem::is_regular_file(path_, error) && std::filesystem::hard_link_count(path_, error) > 1) {
    write_file(path_, read_file(path_));
  }
  std::filesystem::create_directories(path_.parent_path(), error);
  if (error) fail(error.value());
  constexpr mode_t mode = 0666;  // Narrowed by the umask.
  file_ = Descriptor(open(path_.c_str(), O_RDWR | O_APPEND | O_CREAT | O_NOFOLLOW | O_CLOEXEC, mode));
  if (!file_.is_open()) fail(errno);

  // Every run holds a shared lock, and only one that is alone rewrites the file. Without locks it is never rewritten.
  const bool is_alone = flock(file_.number(), LOCK_EX | LOCK_NB) == 0;
  if (!is_alone) flock(file_.number(), LOCK_SH);
  const std::size_t lines = read_lines();
  if (!is_alone) return;
  if (lines > 2 * facts_.size()) drop_stale_lines();
  flock(file_.number(), LOCK_SH);
}

std::size_t Ledger::read_lines() {
  const Bytes bytes = read_file(path_);
  const std::string_view text = as_text(bytes);
  std::size_t lines = 0;
  for (std::size_t start = 0; start < text.size();) {
    const std::string_view line = text.substr(start, text.find('\n', start) - start);
    start += line.size() + 1;
    if (!line.empty()) ++lines;
    if (line.size() != 2 * digest_digits + 1) continue;
    facts_[std::string(line.substr(0, digest_digits))] = line.substr(digest_digits + 1);
  }
  return lines;
}

void Ledger::drop_stale_lines() const {
  std::string lines;
  for (const auto& [key, fact] : facts_) lines += ledger_line(key, fact);
  if (ftruncate(file_.number(), 0) != 0) fail(errno);
  append(lines);
}

void Ledger::append(std::string_view lines) const {
  while (!lines.empty()) {
    const ssize_t count = write(file_.number(), lines.data(), lines.size());
    if (count < 0 && errno != EINTR) fail(errno);
    if (count > 0) lines.remove_prefix(static_cast<std::size_t>(count));
  }
}

void Ledger::fail(int cause) const {
  throw machine_fault("cannot write: {}", std::generic_category().message(cause)).at({.file = path_.string()});
}

/// By its path below the folder, which can then be moved or restored from a cache.
std::string Ledger::key_of(const std::filesystem::path& output) const {
  return Digest::of(as_bytes(std::string_view(output.native()).substr(folder_.size()))).hex();
}

bool Ledger::is_up_to_date(const std::filesystem::path& output, const Digest& recipe) const {
  const auto known = facts_.find(key_of(output));
  if (std::error_code absent; known == facts_.end() || !std::filesystem::is_regular_file(output, absent)) return false;
  try {
    return known->second == fact_of(recipe, read_file(output));
  } catch (const Error&) {
    return false;
  }
}

void Ledger::record(const std::filesystem::path& output, const Digest& recipe, ByteView content) const {
  append(ledger_line(key_of(output), fact_of(recipe, content)));
}

}  // namespace offstage::jobs
