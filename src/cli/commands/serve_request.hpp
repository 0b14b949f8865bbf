#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.hpp"
#include "golden/diff/picture_pair.hpp"
#include "jobs/render.hpp"

namespace offstage::cli {

struct DrawRequest {
  jobs::RenderRequest render;
  std::optional<Bytes> upload;  ///< The picture that its `scene` holds.
  std::vector<Diagnostic> warnings;
};

struct DiffRequest {
  golden::PicturePair pair;
  image::Tolerance tolerance;
  std::filesystem::path mask;
};

/// What a line asks of `serve`: it has one of `draw`, `diff` and `error`.
struct ServeRequest {
  std::string id = "null";  ///< As JSON.
  std::optional<DrawRequest> draw;
  std::optional<DiffRequest> diff;
  std::optional<Error> error;
};

/// Takes any bytes, and looks at no file. `encoding` is what a request has unless it says otherwise.
ServeRequest parse_request(std::string_view line, const image::EncodeOptions& encoding = {});

}  // namespace offstage::cli
