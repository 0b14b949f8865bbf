#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "base/error.hpp"
#include "jobs/render.hpp"

namespace offstage::cli {

/// What a line asks of `serve`: it has either `render` or `error`.
struct ServeRequest {
  std::string id = "null";  ///< As JSON.
  std::optional<jobs::RenderRequest> render;
  std::optional<Error> error;
};

/// Takes any bytes, and looks at no file.
ServeRequest parse_request(std::string_view line);

}  // namespace offstage::cli
