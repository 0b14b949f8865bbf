#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "base/bytes.hpp"

/// Every picture file that offstage encodes holds one constant word, where decoders skip it and editors do not copy
/// it. So a file that has it is offstage's own output, and nobody's work.
namespace offstage::image {

inline constexpr std::string_view signature_word = "offstage";

/// Follows IHDR. By its letter case it is ancillary, private and unsafe to copy.
inline constexpr std::string_view png_signature_chunk = "ofSG";
/// A golden's record, before IEND. Its letter case says the same.
inline constexpr std::string_view png_record_chunk = "ofST";
/// APP9, after the JFIF segment. Editors do copy that, so a hash of the rest of the file follows the word.
inline constexpr int jpeg_signature_marker = 0xE9;
inline constexpr std::size_t jpeg_signature_bytes = 16;
/// An application extension, after the one that makes the file loop.
inline constexpr std::string_view gif_signature_application = "OFFSTAGESIG";
/// The last chunk of an extended file. In a BMP or a TGA, too, the word comes last: editors would copy a TGA's ID, and
/// some readers know a BMP by the zeros in its reserved fields.
inline constexpr std::string_view webp_signature_chunk = "ofsg";
/// The size and type of the last box.
inline constexpr std::string_view avif_signature_box{"\0\0\0\020free", 8};

/// `file` is whole, and may be anything.
bool has_signature(ByteView file);

/// Fills in the segment that the encoder has left blank.
void sign_jpeg(std::span<std::uint8_t> file);

/// Whether a picture has EXIF, XMP or an ICC profile, none of which offstage writes. Of any but a PNG, the first bytes
/// will do. A damaged PNG is bad input.
bool has_metadata(ByteView file);

}  // namespace offstage::image
