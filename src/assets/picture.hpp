#pragma once

#include <filesystem>
#include <optional>

#include "assets/library.hpp"

namespace offstage::assets {

/// A picture file, opened with the library's key. `premultiplied` overrides what the file says of its alpha.
Loaded<image::Picture> load_picture(Library& library, const std::filesystem::path& path,
                                    std::optional<bool> premultiplied);

/// ETC1 has no alpha, so games keep that in `NAME.pkm@alpha`. The content is null if `picture` has no such file.
Loaded<Bytes> load_alpha_file(Library& library, const std::filesystem::path& picture);

}  // namespace offstage::assets
