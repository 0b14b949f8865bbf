#pragma once

#include <filesystem>

#include "data/table.hpp"

namespace offstage::data {

/// Whether a file's ending is one of Markdown's.
bool is_post_name(const std::filesystem::path& file);

/// Adds a row for a Markdown file, which lies at `below` in `folder`: its front matter, and what its name tells.
/// A mistake in it is the row's flaw. `encoding` is as for decode_data_file.
void add_post(ByteView bytes, const std::filesystem::path& folder, const std::filesystem::path& below,
              const std::string& encoding, Table& table);

}  // namespace offstage::data
