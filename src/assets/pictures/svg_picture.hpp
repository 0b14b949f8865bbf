#pragma once

#include <filesystem>

#include "assets/library.hpp"

namespace offstage::assets {

/// An SVG or SVGZ file as an image::Drawing. What it refers to is read through the library.
Loaded<image::Picture> load_svg(Library& library, const std::filesystem::path& path);

/// The same for bytes that lie inside another file. Their paths start from `folder`.
image::SharedPicture embedded_svg(Library& library, ByteView file, const std::filesystem::path& folder,
                                  const Place& place);

/// The file at `path`, at its own size, for a caller with no library.
image::StraightBitmap svg_pixels(ByteView file, const std::filesystem::path& path, const Options& options,
                                 image::Warnings& warnings);

/// The files that a picture draws on besides its own.
std::vector<File> files_within(const image::Picture& picture);

}  // namespace offstage::assets
