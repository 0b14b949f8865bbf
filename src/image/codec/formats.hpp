#pragma once

#include <filesystem>

#include "base/bytes.hpp"

/// The formats that can be read, and how a file's is known.
namespace offstage::image {

struct Reading;
struct StoredPicture;

/// By the reader that its first bytes call for. It must be unwrapped already.
StoredPicture read_known_format(ByteView file, Reading reading);

/// Whether the file holds all of a picture as plain pixels, so that a Thumbnailer is all that it needs.
bool is_bitmap_file(ByteView file);

/// Whether the name's ending, in any letter case, is that of a format that can be read.
bool is_picture_name(const std::filesystem::path& name);
/// Whether a file starts as a picture does. Its first 32 bytes are enough.
bool is_picture(ByteView head);
/// False if the start of a file rules that out.
bool may_be_animation(ByteView head);

}  // namespace offstage::image
