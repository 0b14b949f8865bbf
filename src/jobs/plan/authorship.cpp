#include "jobs/plan/authorship.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <array>

#include "base/error.hpp"
#include "base/io/files.hpp"
#include "base/io/paths.hpp"
#include "image/codec/png/png_chunks.hpp"
#include "image/codec/reading.hpp"
#include "image/codec/signature.hpp"

namespace offstage::jobs {

namespace fs = std::filesystem;

bool is_own_picture(const fs::path& file) {
  try {
    return image::has_signature(read_file(file));
  } catch (const Error&) {
    return false;
  }
}

bool is_original(const fs::path& file) {
  const Bytes head = read_head(file);
  if (!image::is_png(head)) return image::has_metadata(head);
  try {
    // A PNG's may follow its pixels.
    return !image::has_signature(head) && image::has_metadata(read_file(file));
  } catch (const Error&) {
    return false;
  }
}

bool is_golden(const fs::path& file) {
  if (std::error_code absent; ending_of(file) != ".png" || !fs::is_regular_file(fs::symlink_status(file, absent)))
    return false;
  const Descriptor png(open(file.c_str(), O_RDONLY | O_CLOEXEC));
  std::array<std::uint8_t, 8> bytes{};  // The file's signature, and then each chunk's length and type.
  const auto read_at = [&](off_t offset) {
    return pread(png.number(), bytes.data(), bytes.size(), offset) == std::ssize(bytes);
  };
  if (!read_at(0) || !image::is_png(bytes)) return false;
  constexpr off_t chunk_frame_bytes = 12;
  for (off_t at = 8; read_at(at); at += chunk_frame_bytes + image::big_endian(ByteView(bytes).first(4))) {
    const std::string_view type = as_text(bytes).substr(4);
    if (type == image::png_record_chunk) return true;
    if (type == "IEND" || type.front() == '\0') break;
  }
  return false;
}

}  // namespace offstage::jobs
