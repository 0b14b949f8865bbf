#pragma once

#include <memory>
#include <string>
#include <string_view>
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
  /// Another file, whose values were joined into `root` with `start` added to their offsets.
  struct Included {
    Offset start = 0;
    std::shared_ptr<const Document> document;
  };

  std::string name;  ///< What messages call it.
  std::string text;  ///< As UTF-8.
  Value root;
  std::vector<Included> included;  ///< By rising `start`, all past the end of `text`.
  std::string root_pointer;        ///< Where `root` lies, if it is only a part of `text`.

  /// The text of whichever file holds `offset`, from there on.
  std::string_view text_from(Offset offset) const;
  /// The remarks with their lines, columns and pointers, in the file's order, and each once.
  std::vector<Diagnostic> locate(std::vector<Remark> remarks) const;
};

}  // namespace offstage::spec
