#include "assets/map/cells.hpp"

#include <zstd.h>
#include <zstd_errors.h>

#include <algorithm>
#include <charconv>

#include "base/error.hpp"
#include "base/strings/base64.hpp"
#include "base/strings/spelling.hpp"
#include "base/system/shared_library.hpp"
#include "image/codec/unwrap.hpp"

namespace offstage::assets {
namespace {

constexpr std::size_t gid_bytes = 4;

struct Zstd {
  SharedLibrary library{"libzstd.so.1", "libzstd1"};
  OFFSTAGE_IMPORT(ZSTD_decompress);
  OFFSTAGE_IMPORT(ZSTD_getErrorCode);
  OFFSTAGE_IMPORT(ZSTD_getErrorName);
};

Bytes inflate_zstd(ByteView packed, std::size_t max_bytes) {
  static const Zstd zstd;
  Bytes plain(max_bytes);
  const std::size_t size = zstd.ZSTD_decompress(plain.data(), plain.size(), packed.data(), packed.size());
  const ZSTD_ErrorCode code = zstd.ZSTD_getErrorCode(size);
  if (code == ZSTD_error_memory_allocation) throw std::bad_alloc();
  if (code == ZSTD_error_dstSize_tooSmall)
    throw bad_input("its zstd data inflates to more than the limit of {} bytes", max_bytes);
  if (code != ZSTD_error_no_error)
    throw bad_input("its zstd data is damaged: {}", lower_case(zstd.ZSTD_getErrorName(size)));
  plain.resize(size);
  return plain;
}

Bytes inflate_gids(Bytes packed, std::string_view compression, std::size_t max_bytes) {
  if (compression.empty()) return packed;
  if (compression == "zstd") return inflate_zstd(packed, max_bytes);
  if (compression != "zlib" && compression != "gzip")
    throw bad_input(R"(its compression is {}, not "zlib", "gzip" or "zstd")", in_quotes(compression));
  Bytes plain = image::unwrap(packed, {}, max_bytes);
  if (plain == packed) throw bad_input("its data is not compressed with {}", compression);
  return plain;
}

std::vector<std::uint32_t> gids_in_base64(std::string_view text, std::string_view compression, PixelSize size) {
  const std::size_t wanted = static_cast<std::size_t>(size.area()) * gid_bytes;
  const Bytes bytes = inflate_gids(from_base64(text), compression, wanted);
  if (bytes.size() != wanted)
    throw bad_input("its data has {} bytes, and {} x {} cells take {}", bytes.size(), size.width, size.height, wanted);
  std::vector<std::uint32_t> gids(bytes.size() / gid_bytes);
  for (std::size_t i = 0; i < bytes.size(); ++i)
    gids[i / gid_bytes] |= std::uint32_t{bytes[i]} << (8 * (i % gid_bytes));
  return gids;
}

std::vector<std::uint32_t> gids_in_csv(std::string_view text, PixelSize size) {
  std::vector<std::uint32_t> gids;
  gids.reserve(std::min(static_cast<std::size_t>(size.area()), text.size()));
  std::int64_t count = 0;
  for (text = trimmed(text); !text.empty(); ++count) {
    const std::string_view written = text.substr(0, text.find(','));
    text.remove_prefix(std::min(written.size() + 1, text.size()));
    if (count >= size.area()) continue;
    const std::string_view word = trimmed(written);
    const auto [end, failure] = std::from_chars(word.data(), word.data() + word.size(), gids.emplace_back());
    if (failure != std::errc{} || end != word.data() + word.size()) {
      throw bad_input("{} is not a tile's number, in column {} of row {}, counted from 0", in_quotes(word),
                      count % size.width, count / size.width);
    }
  }
  if (count != size.area()) {
    throw bad_input("its data has {}, and {} x {} cells take {}", counted(count, "tile"), size.width, size.height,
                    size.area());
  }
  return gids;
}

}  // namespace

PixelRect Cells::blocks_round(const PixelRect& area) {
  if (area.empty()) return {};
  const auto start = [](int index) { return index - (index % block_side + block_side) % block_side; };
  return {start(area.x), start(area.y), start(area.right() - 1) + block_side - start(area.x),
          start(area.bottom() - 1) + block_side - start(area.y)};
}

std::uint32_t Cells::note_use(Gid gid, Cell cell) {
  const auto [place, is_new] = places_.try_emplace(gid.bits, uses_.size());
  if (is_new && uses_.size() == max_uses) throw bad_input("it has more different tiles than the limit of {}", max_uses);
  if (is_new) uses_.push_back({gid, cell, {cell.x, cell.y, 1, 1}});
  PixelRect& area = uses_[place->second].area;
  const Cell start{std::min(area.x, cell.x), std::min(area.y, cell.y)};
  area = {start.x, start.y, std::max(area.right(), cell.x + 1) - start.x,
          std::max(area.bottom(), cell.y + 1) - start.y};
  return place->second;
}

void Cells::add(const PixelRect& area, std::span<const std::uint32_t> gids) {
  const Digest added = Digest::of({reinterpret_cast<const std::uint8_t*>(gids.data()), gids.size_bytes()});
  digest_ = Hasher().add(digest_).add(area.x).add(area.y).add(area.width).add(added).digest();
  Block* block = nullptr;
  std::uint64_t key = 0;
  for (Cell cell{area.x, area.y}; const std::uint32_t bits : gids) {
    if (const Gid gid{bits}; gid.tile() != 0) {
      if (block == nullptr || key != key_of(cell)) block = &blocks_[key = key_of(cell)];
      (*block)[place_in_block(cell)] = note_use(gid, cell) + 1;
    }
    if (++cell.x == area.right()) cell = {area.x, cell.y + 1};
  }
}

PixelRect Cells::area() const {
  Rect all;
  for (const Use& use : uses_) all = hull(all, use.area.rect());
  return {static_cast<int>(all.left), static_cast<int>(all.top), static_cast<int>(all.width()),
          static_cast<int>(all.height())};
}

std::vector<std::uint32_t> decode_gids(std::string_view text, std::string_view encoding, std::string_view compression,
                                       PixelSize size) {
  if (encoding == "base64") return gids_in_base64(text, compression, size);
  if (!encoding.empty() && encoding != "csv")
    throw bad_input(R"(its encoding is {}, not "csv" or "base64")", in_quotes(encoding));
  return gids_in_csv(text, size);
}

}  // namespace offstage::assets
