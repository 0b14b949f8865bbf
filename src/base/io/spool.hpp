#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>

#include "base/bytes.hpp"
#include "base/io/files.hpp"

namespace offstage {

/// A file with no name, for bytes that are too many to keep in memory. Failing is the machine's fault.
class Spool {
 public:
  using Take = std::function<void(ByteView)>;

  /// It lies in `folder` if it can, and else among the temporary files.
  explicit Spool(const std::filesystem::path& folder = {});

  const Descriptor& descriptor() const { return file_; }
  void append(ByteView bytes);
  /// All of it, a part at a time.
  void read(const Take& take) const;
  Bytes read(std::size_t start, std::size_t size) const;
  std::size_t size() const;

 private:
  Descriptor file_;
};

}  // namespace offstage
