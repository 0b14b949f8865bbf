#pragma once

#include <filesystem>

/// Who made a picture that an output would replace. Each is false of a file that cannot be read.
namespace offstage::jobs {

/// Whether offstage wrote it, and no editor has saved it since.
bool is_own_picture(const std::filesystem::path& file);

/// Whether it has a camera's or an editor's metadata. Of a file that offstage wrote, this reads only the start.
bool is_original(const std::filesystem::path& file);

/// Whether it is a PNG that holds a golden's record, and not a link to one. This reads no pixels.
bool is_golden(const std::filesystem::path& file);

}  // namespace offstage::jobs
