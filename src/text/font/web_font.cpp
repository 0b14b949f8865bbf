#include "text/font/web_font.hpp"

#include <brotli/decode.h>
#include <libdeflate.h>
#include <woff2/output.h>

#include <algorithm>
#include <bit>
#include <memory>
#include <new>
#include <utility>
#include <vector>

#include "base/system/shared_library.hpp"
#include "image/codec/reading.hpp"

namespace offstage::text {
namespace {

struct Brotli {
  SharedLibrary library{"libbrotlidec.so.1", "libbrotli1"};
  OFFSTAGE_IMPORT(BrotliDecoderCreateInstance);
  OFFSTAGE_IMPORT(BrotliDecoderDecompressStream);
  OFFSTAGE_IMPORT(BrotliDecoderDestroyInstance);
};

struct Woff2Decoder {
  SharedLibrary library{"libwoff2dec.so.1.0.2", "libwoff1"};
  // woff2::ConvertWOFF2ToTTF, which has no C name.
  using Convert = bool(const std::uint8_t*, std::size_t, woff2::WOFF2Out*);
  Convert* convert = library.function<Convert>("_ZN5woff217ConvertWOFF2ToTTFEPKhmPNS_8WOFF2OutE");
};

struct PackedTable {
  std::string_view tag;
  std::size_t length = 0;  ///< Once it is inflated.
  std::size_t start = 0;   ///< In a WOFF file, or in what the stream of a WOFF2 file inflates to.
  std::size_t packed = 0;  ///< Its length there.
  std::size_t checksum = 0;
};

/// The header and the directory of either kind of file.
class WebFont {
 public:
  explicit WebFont(ByteView file) : file_(file), is_woff2_(as_text(file).starts_with("wOF2")) {
    take(4);
    flavor_ = take(4);
    if (number(4) > file.size()) throw image::cut_off(kind());
    const std::size_t count = number(2);
    take(2);
    check_size(number(4));
    const std::size_t stream_bytes = is_woff2_ ? number(4) : 0;
    take(24);
    for (std::size_t i = 0, sum = 0; i < count; ++i) {
      tables_.push_back(is_woff2_ ? take_woff2_entry() : take_woff_entry());
      sum += std::max(tables_.back().length, tables_.back().packed);
      check_size(sum);
    }
    // libwoff would print its own complaint.
    if (place_ + stream_bytes > file.size()) throw image::cut_off(kind());
  }

  std::string_view kind() const { return is_woff2_ ? "WOFF2" : "WOFF"; }
  bool is_woff2() const { return is_woff2_; }
  const std::vector<PackedTable>& tables() const { return tables_; }

  void check_size(std::size_t bytes) const {
    if (bytes <= limits::web_font_bytes) return;
    throw bad_input("the {} font inflates to over the limit of {} bytes", kind(), limits::web_font_bytes);
  }

  Bytes plain_font_of(std::vector<PackedTable> tables) const {
    std::ranges::stable_sort(tables, {}, &PackedTable::tag);
    const Bytes stream = is_woff2_ ? inflate_as_far_as(tables) : Bytes();
    Bytes font = plain_directory(tables);
    for (const PackedTable& table : tables) {
      const std::size_t start = font.size();
      font.resize(start + padded(table.length));
      const ByteView packed = (is_woff2_ ? ByteView(stream) : file_).subspan(table.start, table.packed);
      unpack(packed, std::span(font).subspan(start, table.length));
    }
    return font;
  }

 private:
  static std::size_t padded(std::size_t length) { return (length + 3) / 4 * 4; }

  ByteView take(std::size_t count) {
    return image::checked_part(kind(), file_, std::exchange(place_, place_ + count), count);
  }

  std::size_t number(std::size_t bytes) { return image::big_endian(take(bytes)); }

  std::size_t number_in_base_128() {
    std::size_t value = 0;
    for (int i = 0; i < 5; ++i) {
      const std::size_t byte = number(1);
      value = value << 7U | (byte & 0x7FU);
      if (byte < 0x80) return value;
    }
    throw image::damaged(kind(), "the length of a table has no end");
  }

  PackedTable take_woff_entry() {
    PackedTable table{as_text(take(4))};
    table.start = number(4);
    table.packed = number(4);
    table.length = number(4);
    table.checksum = number(4);
    if (table.start + table.packed > file_.size()) throw image::damaged(kind(), "a table lies past its end");
    return table;
  }

  PackedTable take_woff2_entry() {
    constexpr std::string_view known_tags =
        "cmapheadhheahmtxmaxpnameOS/2postcvt fpgmglyflocaprepCFF VORGEBDTEBLCgasphdmxkernLTSHPCLTVDMXvheavmtxBASE"
        "GDEFGPOSGSUBEBSCJSTFMATHCBDTCBLCCOLRCPALSVG sbixacntavarbdatblocbslncvarfdscfeatfmtxfvargvarhstyjustlcar"
        "mortmorxopbdproptrakZapfSilfGlatGlocFeatSill";
    const std::size_t flags = number(1);
    const std::size_t known = (flags & 0x3FU) * 4;
    PackedTable table{known < known_tags.size() ? known_tags.substr(known, 4) : as_text(take(4))};
    table.length = number_in_base_128();
    const bool is_rewritten = (flags >> 6U == 0) == (table.tag == "glyf" || table.tag == "loca");
    table.packed = is_rewritten ? number_in_base_128() : table.length;
    if (!tables_.empty()) table.start = tables_.back().start + tables_.back().packed;
    return table;
  }

  Bytes inflate_as_far_as(std::span<const PackedTable> tables) const {
    // Brotli inflates all that it is given before it hands any over.
    constexpr std::size_t portion = 1'024;
    static const Brotli brotli;
    std::size_t room = 0;
    for (const PackedTable& table : tables) room = std::max(room, table.start + table.packed);
    Bytes stream(room);
    const std::unique_ptr<BrotliDecoderState, void (*)(BrotliDecoderState*)> state(
        brotli.BrotliDecoderCreateInstance(nullptr, nullptr, nullptr), brotli.BrotliDecoderDestroyInstance);
    if (!state) throw std::bad_alloc();
    std::uint8_t* out = stream.data();
    for (ByteView rest = file_.subspan(place_); room > 0;) {
      const std::uint8_t* in = rest.data();
      std::size_t given = std::min(portion, rest.size());
      rest = rest.subspan(given);
      const auto result = brotli.BrotliDecoderDecompressStream(state.get(), &given, &in, &room, &out, nullptr);
      if (room > 0 && (result != BROTLI_DECODER_RESULT_NEEDS_MORE_INPUT || rest.empty())) throw cannot_inflate();
    }
    return stream;
  }

  Error cannot_inflate() const { return image::damaged(kind(), "its tables cannot be inflated"); }

  void unpack(ByteView packed, std::span<std::uint8_t> table) const {
    if (packed.size() == table.size()) {
      std::ranges::copy(packed, table.begin());
      return;
    }
    const std::unique_ptr<libdeflate_decompressor, void (*)(libdeflate_decompressor*)> inflater(
        libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
    if (!inflater) throw std::bad_alloc();
    if (libdeflate_zlib_decompress(inflater.get(), packed.data(), packed.size(), table.data(), table.size(), nullptr) !=
        LIBDEFLATE_SUCCESS) {
      throw cannot_inflate();
    }
  }

  Bytes plain_directory(std::span<const PackedTable> tables) const {
    constexpr std::size_t header_bytes = 12;
    constexpr std::size_t entry_bytes = 16;
    Bytes font(flavor_.begin(), flavor_.end());
    const auto append = [&](std::size_t value, std::size_t bytes) {
      while (bytes-- > 0) font.push_back(static_cast<std::uint8_t>(value >> (8 * bytes)));
    };
    const std::size_t searched = std::bit_floor(tables.size());
    append(tables.size(), 2);
    append(searched * entry_bytes, 2);
    append(std::bit_width(searched / 2), 2);
    append((tables.size() - searched) * entry_bytes, 2);
    std::size_t start = header_bytes + tables.size() * entry_bytes;
    for (const PackedTable& table : tables) {
      append(image::big_endian(as_bytes(table.tag)), 4);
      for (const std::size_t value : {table.checksum, start, table.length}) append(value, 4);
      start += padded(table.length);
    }
    font.reserve(start);
    return font;
  }

  ByteView file_;
  bool is_woff2_;
  std::size_t place_ = 0;  ///< In the end, where the directory stops.
  ByteView flavor_;
  std::vector<PackedTable> tables_;
};

/// Rebuilt glyphs may be far larger than the directory says.
class RebuiltFont final : public woff2::WOFF2Out {
 public:
  bool Write(const void* data, std::size_t count) override { return Write(data, bytes.size(), count); }
  bool Write(const void* data, std::size_t start, std::size_t count) override {
    wanted = std::max(wanted, start + count);
    if (wanted > limits::web_font_bytes) return false;
    bytes.resize(wanted);
    std::copy_n(static_cast<const std::uint8_t*>(data), count, std::span(bytes).subspan(start).begin());
    return true;
  }
  std::size_t Size() override { return bytes.size(); }

  Bytes bytes;
  std::size_t wanted = 0;
};

}  // namespace

bool is_web_font(ByteView file) { return as_text(file).starts_with("wOFF") || as_text(file).starts_with("wOF2"); }

Bytes plain_font(ByteView file) {
  if (!is_web_font(file)) return {file.begin(), file.end()};
  const WebFont font(file);
  if (!font.is_woff2()) return font.plain_font_of(font.tables());
  static const Woff2Decoder decoder;
  RebuiltFont rebuilt;
  const bool is_whole = decoder.convert(file.data(), file.size(), &rebuilt);
  font.check_size(rebuilt.wanted);
  if (!is_whole) throw image::damaged(font.kind(), "its tables cannot be unpacked");
  return std::move(rebuilt.bytes);
}

Bytes some_tables_of(ByteView web_font, std::span<const std::string_view> tags) {
  const WebFont font(web_font);
  std::vector<PackedTable> tables = font.tables();
  std::erase_if(tables, [&](const PackedTable& table) { return std::ranges::count(tags, table.tag) == 0; });
  return font.plain_font_of(std::move(tables));
}

std::size_t table_length_in(ByteView web_font, std::string_view tag) {
  const WebFont font(web_font);
  const auto table = std::ranges::find(font.tables(), tag, &PackedTable::tag);
  return table != font.tables().end() ? table->length : 0;
}

}  // namespace offstage::text
