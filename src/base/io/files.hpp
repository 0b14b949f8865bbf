#pragma once

#include <filesystem>

#include "base/bytes.hpp"

namespace offstage {

/// Owns an open file descriptor, or -1.
class Descriptor {
 public:
  explicit Descriptor(int number = -1) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept;
  Descriptor& operator=(Descriptor&& other) noexcept;
  ~Descriptor();

  int number() const { return number_; }
  bool is_open() const { return number_ >= 0; }
  /// False, with errno set, if the system refuses some of them.
  [[nodiscard]] bool write_all(ByteView bytes) const;

 private:
  int number_;
};

/// The whole of a file. Failing is bad input, and the error's place is the file.
Bytes read_file(const std::filesystem::path& path);

inline constexpr std::size_t head_bytes = 4096;

/// Enough of a file's start to tell its kind. Empty if it cannot be read, and for a pipe, whose bytes would be used up.
Bytes read_head(const std::filesystem::path& path);

/// A file that appears whole or not at all: until commit(), whatever was at its path stays. Folders are made.
/// A pipe or a device is written as the bytes come. Failing is the machine's fault.
class AtomicFile {
 public:
  explicit AtomicFile(std::filesystem::path path);
  AtomicFile(const AtomicFile&) = delete;
  AtomicFile& operator=(const AtomicFile&) = delete;
  ~AtomicFile();

  void append(ByteView bytes);
  void commit();

 private:
  [[noreturn]] void fail(int cause) const;

  std::filesystem::path path_;
  std::filesystem::path draft_path_;  ///< Empty while the draft has no name, and once it is committed.
  Descriptor draft_;
  bool streams_ = false;
};

/// Writes through an AtomicFile.
void write_file(const std::filesystem::path& path, ByteView bytes);

}  // namespace offstage
