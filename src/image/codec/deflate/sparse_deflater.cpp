#include "image/codec/deflate/sparse_deflater.hpp"

#include <algorithm>
#include <array>
#include <bit>

#include "image/codec/deflate/byte_search.hpp"
#include "image/codec/deflate/prefix_code.hpp"

namespace offstage::image {
namespace {

constexpr int shortest_repeat = 4;
constexpr int longest_repeat_bytes = 258;
constexpr int furthest_repeat = 32'768;
/// A repeat of this many bytes ends the search for a longer one.
constexpr int long_enough = 200;
constexpr int max_tries = 4;
constexpr int marks_in_hash = 3;
constexpr unsigned hash_bits = 14;
constexpr unsigned first_length_symbol = 257;
constexpr unsigned longest_length_symbol = 285;

/// Roughly, in bits: each mark would cost a literal and a run, and a far repeat costs more than a near one.
bool pays(int marks, int length, int distance) {
  const auto distance_bits = static_cast<int>(std::bit_width(static_cast<unsigned>(distance)));
  return 5 * marks + std::min(length - marks, 4 * marks) >= 6 + distance_bits;
}

unsigned length_extra_bits(unsigned symbol) {
  return symbol < first_length_symbol + 8 || symbol == longest_length_symbol ? 0
                                                                             : (symbol - first_length_symbol) / 4 - 1;
}

unsigned distance_extra_bits(unsigned symbol) { return symbol < 4 ? 0 : symbol / 2 - 1; }

}  // namespace

std::uint8_t* SparseDeflater::write(ByteView bytes, std::uint8_t* out) {
  bytes_ = bytes;
  find_marks();
  link_marks();
  choose_tokens();
  return write_tokens(out);
}

void SparseDeflater::find_marks() {
  const int size = static_cast<int>(bytes_.size());
  places_.assign(1, -1);
  find_nonzero(bytes_, places_, simd_);
  end_mark_ = static_cast<std::uint32_t>(places_.size());
  places_.insert(places_.end(), marks_in_hash + 1, size);
}

/// A mark's hash is of its byte, the next marks' bytes, and the gaps between them.
void SparseDeflater::link_marks() {
  constexpr std::uint64_t hashed = ((std::uint64_t{1} << 16 * marks_in_hash) - 1) & ~std::uint64_t{0xFF};
  constexpr std::uint64_t odd = 0x9E37'79B9'7F4A'7C15;
  latest_.assign(std::size_t{1} << hash_bits, 0);
  earlier_.resize(std::max<std::size_t>(earlier_.size(), end_mark_));
  std::uint64_t recent = 0;
  for (std::uint32_t mark = 1; mark < end_mark_ + marks_in_hash - 1; ++mark) {
    const unsigned byte = mark < end_mark_ ? bytes_[places_[mark]] : 0;
    recent = recent << 16 | byte << 8 | static_cast<unsigned>(std::min(places_[mark + 1] - places_[mark], 255));
    if (mark < marks_in_hash) continue;
    const std::uint32_t first = mark - (marks_in_hash - 1);
    std::uint32_t& latest = latest_[(recent & hashed) * odd >> (64 - hash_bits)];
    earlier_[first] = latest;
    latest = first;
  }
}

/// It starts at the mark, or at `from` if it can take in all the zeros between.
SparseDeflater::Repeat SparseDeflater::longest_repeat(std::uint32_t mark, int from) const {
  constexpr int worth_of_zeros = 8;
  const int place = places_[mark];
  const int zeros = place - from;
  Repeat best{place, place};
  int best_worth = 0;
  int tries = max_tries;
  for (std::uint32_t other = earlier_[mark]; other != 0 && tries-- > 0; other = earlier_[other]) {
    const int source = places_[other];
    if (place - source > furthest_repeat) break;
    const int behind = zeros < source - places_[other - 1] && zeros <= long_enough ? zeros : 0;
    const int max = std::min(longest_repeat_bytes - behind, static_cast<int>(bytes_.size()) - place);
    const int ahead = common_length(&bytes_[place], &bytes_[source], max, simd_);
    const int worth = ahead + (behind > 0 ? worth_of_zeros : 0);
    if (ahead == 0 || worth <= best_worth || behind + ahead < shortest_repeat) continue;
    best = {place - behind, place + ahead, place - source};
    best_worth = worth;
    if (behind + ahead >= long_enough) break;
  }
  return best;
}

void SparseDeflater::choose_tokens() {
  tokens_.clear();
  int done = 0;
  for (std::uint32_t mark = 1; mark < end_mark_;) {
    const Repeat repeat = longest_repeat(mark, done);
    std::uint32_t next = mark;
    while (places_[next] < repeat.end) ++next;
    if (next > mark && pays(static_cast<int>(next - mark), repeat.end - repeat.begin, repeat.distance)) {
      add_zeros(done, repeat.begin);
      add_repeat(repeat);
      done = repeat.end;
      mark = next;
    } else {
      add_zeros(done, places_[mark]);
      tokens_.push_back({bytes_[places_[mark]]});
      done = places_[mark++] + 1;
    }
  }
  add_zeros(done, static_cast<int>(bytes_.size()));
}

inline void SparseDeflater::add_zeros(int begin, int end) {
  while (begin < end) {
    const int length = std::min(longest_repeat_bytes, end - begin);
    if (length >= shortest_repeat && begin > 0 && bytes_[begin - 1] == 0) {
      add_repeat({begin, begin + length, 1});
      begin += length;
    } else {
      tokens_.emplace_back();
      ++begin;
    }
  }
}

/// RFC 1951, 3.2.5. Each doubling has four symbols for lengths, and two for distances.
inline void SparseDeflater::add_repeat(const Repeat& repeat) {
  const auto length = static_cast<unsigned>(repeat.end - repeat.begin - 3);
  const auto distance = static_cast<unsigned>(repeat.distance - 1);
  const auto length_bits = static_cast<unsigned>(std::bit_width(length >> 3));
  const auto distance_bits = static_cast<unsigned>(std::bit_width(distance >> 2));
  const bool longest = length + 3 == longest_repeat_bytes;
  const unsigned symbol =
      longest ? longest_length_symbol : first_length_symbol + 4 * length_bits + (length >> length_bits);
  tokens_.push_back({static_cast<std::uint16_t>(symbol),
                     static_cast<std::uint8_t>(longest ? 0 : length & ((1U << length_bits) - 1)),
                     static_cast<std::uint8_t>(2 * distance_bits + (distance >> distance_bits)),
                     static_cast<std::uint16_t>(distance & ((1U << distance_bits) - 1))});
}

std::uint8_t* SparseDeflater::write_tokens(std::uint8_t* out) const {
  constexpr int longest_word = 15;
  std::array<std::uint32_t, PrefixCode::max_symbols> symbol_counts{};
  std::array<std::uint32_t, 30> distance_counts{};
  symbol_counts[PrefixCode::end_of_block] = 1;
  for (const Token& token : tokens_) {
    ++symbol_counts[token.symbol];
    distance_counts[token.distance_symbol] += token.symbol >= first_length_symbol ? 1 : 0;
  }
  const PrefixCode symbols(symbol_counts, longest_word);
  const PrefixCode distances(distance_counts, longest_word);
  BitSink header{out};
  start_block(header, symbols, distances);
  // A copy whose address goes nowhere stays in registers.
  BitSink sink = header;
  for (const auto& [symbol, length_extra, distance, distance_extra] : tokens_) {
    const unsigned word_bits = symbols.lengths[symbol];
    sink.put(symbols.words[symbol] | unsigned{length_extra} << word_bits, word_bits + length_extra_bits(symbol));
    if (symbol < first_length_symbol) continue;
    const unsigned distance_bits = distances.lengths[distance];
    sink.put(distances.words[distance] | unsigned{distance_extra} << distance_bits,
             distance_bits + distance_extra_bits(distance));
  }
  return end_block(sink, symbols);
}

}  // namespace offstage::image
