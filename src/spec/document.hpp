#pragma once

#include <string>
#include <vector>

#include "base/error.hpp"
#include "spec/value.hpp"

namespace offstage::spec {

/// Something to say about a value, before its line and column are worked out.
struct Remark {
  Offset offset = 0;
  std::string message;

  friend auto operator<=>(const Remark&, const Remark&) = default;
};

/// A parsed file.
struct Document {
  std::string name;  ///< What messages call it.
  std::string text;  ///< As UTF-8.
  Value root;

  /// The remarks with their lines, columns and pointers, in the file's order, and each once.
  std::vector<Diagnostic> locate(std::vector<Remark> remarks) const;
};

}  // namespace offstage::spec
