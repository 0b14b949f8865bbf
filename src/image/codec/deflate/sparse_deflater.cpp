#include "image/codec/deflate/sparse_deflater.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

#include "image/codec/deflate/byte_search.hpp"
#include "image/codec/deflate/prefix_code.hpp"

namespace offstage::image {
namespace {

constexpr int shortest_repeat = 4;
constexpr int longest_repeat_bytes = 258;
constexpr int furthest_repeat = 32'768;
/// A repeat of this many bytes ends the search for a longer one.
constexpr int long_enough = 200;
constexpr int max_tries = 3;
constexpr int patience = 24;
constexpr int marks_in_hash = 3;
constexpr unsigned hash_bits = 14;
constexpr unsigned first_length_symbol = 257;
constexpr unsigned longest_length_symbol = 285;

/// Roughly, in bits: each mark would cost a literal and a run, and a far repeat costs more than a near one.
bool pays(int marks, int length, int distance) {
  const auto distance_bits = static_cast<int>(std::bit_width(static_cast<unsigned>(distance)));
  return 5 * marks + std::min(length - marks, 4 * marks) >= 6 + distance_bits;
}

/// For each symbol of a literal or a length.
constexpr auto extra_bits = [] {
  std::array<std::uint8_t, PrefixCode::max_symbols> bits{};
  for (unsigned symbol = first_length_symbol + 8; symbol < longest_length_symbol; ++symbol)
    bits[symbol] = static_cast<std::uint8_t>((symbol - first_length_symbol) / 4 - 1);
  return bits;
}();

/// Most repeats are short, and for those a call to vector code takes longer than the work.
int matching_length(const std::uint8_t* a, const std::uint8_t* b, int max, Simd simd) {
  std::uint64_t first = 0;
  std::uint64_t second = 0;
  if (max < static_cast<int>(sizeof first) || std::endian::native != std::endian::little)
    return common_length(a, b, max, simd);
  std::memcpy(&first, a, sizeof first);
  std::memcpy(&second, b, sizeof second);
  return first != second ? std::countr_zero(first ^ second) / 8 : common_length(a, b, max, simd);
}

unsigned distance_extra_bits(unsigned symbol) { return std::max(symbol / 2, 1U) - 1; }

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

/// It starts at the mark, or at `from` if it can take in all the zeros between. It is empty if `other` is too far.
inline SparseDeflater::Repeat SparseDeflater::repeat_of(std::uint32_t mark, std::uint32_t other, int from) const {
  const int place = places_[mark];
  const int source = places_[other];
  const int zeros = place - from;
  const int behind = ((zeros < source - places_[other - 1]) & (zeros <= long_enough)) != 0 ? zeros : 0;
  const int max = std::min(longest_repeat_bytes - behind, static_cast<int>(bytes_.size()) - place);
  if (place - source > furthest_repeat) return {place, place};
  return {place - behind, place + matching_length(&bytes_[place], &bytes_[source], max, simd_), place - source};
}

/// In grain most marks repeat only a few bytes, so the search goes on only after a fair start.
inline SparseDeflater::Repeat SparseDeflater::longest_repeat(std::uint32_t mark, int from) const {
  constexpr int fair_start = 6;
  constexpr int worth_of_zeros = 8;
  const int place = places_[mark];
  const auto worth = [&](const Repeat& repeat) { return repeat.end + (repeat.begin < place ? worth_of_zeros : 0); };
  std::uint32_t other = earlier_[mark];
  if (other == 0) return {place, place};
  Repeat best = repeat_of(mark, other, from);
  if (best.end - best.begin < fair_start) return {place, place};
  for (int tries = 1; tries < max_tries && best.end - best.begin < long_enough && earlier_[other] != 0; ++tries) {
    other = earlier_[other];
    const Repeat repeat = repeat_of(mark, other, from);
    if (repeat.end > place && repeat.end - repeat.begin >= shortest_repeat && worth(repeat) > worth(best))
      best = repeat;
  }
  return best;
}

void SparseDeflater::choose_tokens() {
  // A mark and the zeros before it take at most seven.
  const std::size_t room =
      std::min<std::size_t>(bytes_.size(), 7 * std::size_t{end_mark_} + bytes_.size() / 0xFFFF) + shortest_repeat;
  if (token_room_ < room) {
    token_room_ = room + room / 2;
    tokens_ = std::make_unique_for_overwrite<Token[]>(token_room_);
  }
  next_token_ = tokens_.get();
  distance_counts_ = {};
  int done = 0;
  int misses = 0;
  for (std::uint32_t mark = 1; mark < end_mark_;) {
    // Where nothing has repeated for a while, as in a photo, few marks are tried, until the zeros come back.
    const bool is_tried = misses < patience || misses % 4 == 0 || places_[mark] - done > shortest_repeat;
    const Repeat repeat = is_tried ? longest_repeat(mark, done) : Repeat{};
    std::uint32_t next = mark;
    while (places_[next] < repeat.end) ++next;
    if (next > mark && pays(static_cast<int>(next - mark), repeat.end - repeat.begin, repeat.distance)) {
      add_zeros(done, repeat.begin);
      add_repeat(repeat);
      done = repeat.end;
      mark = next;
      misses = 0;
    } else {
      add_zeros(done, places_[mark]);
      *next_token_++ = {bytes_[places_[mark]]};
      done = places_[mark++] + 1;
      ++misses;
    }
  }
  add_zeros(done, static_cast<int>(bytes_.size()));
}

int SparseDeflater::add_many_zeros(int begin, int end) {
  if (begin == 0 || bytes_[begin - 1] != 0) {
    *next_token_++ = {};
    ++begin;
  }
  while (end - begin >= shortest_repeat) {
    const int length = std::min(longest_repeat_bytes, end - begin);
    const int times = std::clamp((end - begin) / longest_repeat_bytes, 1, 0xFFFF);
    add_repeat({begin, begin + length, 1}, times);
    begin += times * length;
  }
  return begin;
}

[[gnu::always_inline]] inline void SparseDeflater::add_zeros(int begin, int end) {
  if (end - begin > shortest_repeat) begin = add_many_zeros(begin, end);
  // Writing too many spares a branch that the CPU could not foresee.
  std::memset(next_token_, 0, shortest_repeat * sizeof(Token));
  next_token_ += end - begin;
}

/// RFC 1951, 3.2.5. Each doubling has four symbols for lengths, and two for distances.
inline void SparseDeflater::add_repeat(const Repeat& repeat, int times) {
  const auto length = static_cast<unsigned>(repeat.end - repeat.begin - 3);
  const auto distance = static_cast<unsigned>(repeat.distance - 1);
  const auto length_bits = static_cast<unsigned>(std::bit_width(length >> 3));
  const auto distance_bits = static_cast<unsigned>(std::bit_width(distance >> 2));
  const bool longest = length + 3 == longest_repeat_bytes;
  const unsigned symbol =
      longest ? longest_length_symbol : first_length_symbol + 4 * length_bits + (length >> length_bits);
  const unsigned distance_symbol = 2 * distance_bits + (distance >> distance_bits);
  distance_counts_[distance_symbol] += times;
  *next_token_++ = {
      static_cast<std::uint16_t>(symbol), static_cast<std::uint8_t>(longest ? 0 : length & ((1U << length_bits) - 1)),
      static_cast<std::uint8_t>(distance_symbol), static_cast<std::uint16_t>(distance & ((1U << distance_bits) - 1)),
      static_cast<std::uint16_t>(times - 1)};
}

std::uint8_t* SparseDeflater::write_tokens(std::uint8_t* out) const {
  constexpr int longest_word = 15;
  std::array<std::uint32_t, PrefixCode::max_symbols> symbol_counts{};
  const std::span<const Token> tokens(tokens_.get(), next_token_);
  symbol_counts[PrefixCode::end_of_block] = 1;
  for (const Token& token : tokens) symbol_counts[token.symbol] += 1 + token.again;
  const PrefixCode symbols(symbol_counts, longest_word);
  const PrefixCode distances(distance_counts_, longest_word);
  BitSink header{out};
  start_block(header, symbols, distances);
  // A copy whose address goes nowhere stays in registers.
  BitSink sink = header;
  for (const auto& [symbol, length_extra, distance, distance_extra, again] : tokens) {
    const unsigned word_bits = symbols.lengths[symbol];
    const unsigned length_bits = word_bits + extra_bits[symbol];
    const unsigned distance_bits = distances.lengths[distance];
    const std::uint64_t far = distances.words[distance] | unsigned{distance_extra} << distance_bits;
    // A mask, as the CPU could not foresee a branch between literals and repeats.
    const unsigned if_repeat = symbol >= first_length_symbol ? ~0U : 0;
    const std::uint64_t bits =
        symbols.words[symbol] | unsigned{length_extra} << word_bits | (far & if_repeat) << length_bits;
    const unsigned count = length_bits + ((distance_bits + distance_extra_bits(distance)) & if_repeat);
    sink.put(bits, count);
    for (int i = 0; i < again; ++i) sink.put(bits, count);
  }
  return end_block(sink, symbols);
}

}  // namespace offstage::image
