#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "assets/library.hpp"
#include "base/error.hpp"

namespace offstage::assets {

/// A picture file, opened with the library's key. Only its header is read. `premultiplied` overrides what the file
/// says of its alpha.
Loaded<image::Picture> load_picture(Library& library, const std::filesystem::path& path,
                                    std::optional<bool> premultiplied = {});

/// A picture file that lies inside another file, at `place`. What it refers to starts from `folder`.
image::SharedPicture embedded_picture(Library& library, Bytes file, const std::filesystem::path& folder,
                                      const Place& place, std::optional<bool> premultiplied = {});

Loaded<Bytes> load_bytes(Library& library, const std::filesystem::path& path, Owner owner = Owner::user);

/// What is wrong with a picture that could be read all the same, each in the file `path`.
std::vector<Diagnostic> picture_warnings(const std::filesystem::path& path, const image::Warnings& warnings);

/// Where the picture lies that the file `owner` names, if it is there. Tools write the folder that it had on the
/// artist's machine, with either kind of slash, so it is also looked for beside `owner`.
std::optional<std::filesystem::path> find_named_picture(const Library& library, const std::filesystem::path& owner,
                                                        std::string name);

/// The end of a message about such a picture that is not there. It may be empty.
std::string named_picture_hint(const std::filesystem::path& owner, std::string name);

/// ETC1 has no alpha, so games keep that in `NAME.pkm@alpha`. The content is null if `picture` has no such file.
Loaded<Bytes> load_alpha_file(Library& library, const std::filesystem::path& picture);

}  // namespace offstage::assets
