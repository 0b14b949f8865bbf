#include "spec/reader.hpp"

#include <algorithm>

#include "base/strings/spelling.hpp"

namespace offstage::spec {

void Reader::fail_at(Offset offset, std::string message) { errors_.push_back({offset, std::move(message)}); }

void Reader::fail(const Value& value, const Error& error) {
  if (error.fault() == Fault::machine) throw Error(error);
  for (const Diagnostic& diagnostic : error.diagnostics()) fail_at(value.offset(), diagnostic.text());
}

void Reader::fail_expecting(const Value& value, std::string_view expected) {
  fail(value, "expected {}, not {}", expected, value.describe());
}

void Reader::warn_at(Offset offset, std::string message) { warnings_.push_back({offset, std::move(message)}); }

void Reader::give_up() const { throw Error(Fault::input, document_.locate(errors_)); }

std::vector<Diagnostic> Reader::finish() const {
  if (!errors_.empty()) give_up();
  return document_.locate(warnings_);
}

void refuse_repeated_keys(Reader& reader, const Value& value) {
  for (const Value& item : value.items()) refuse_repeated_keys(reader, item);

  std::vector<std::pair<std::string_view, Offset>> keys;
  keys.reserve(value.members().size());
  for (const Member& member : value.members()) {
    keys.emplace_back(member.key, member.offset);
    refuse_repeated_keys(reader, member.value);
  }
  std::sort(keys.begin(), keys.end());
  for (std::size_t i = 1; i < keys.size(); ++i) {
    const auto& [key, offset] = keys[i];
    if (key == keys[i - 1].first) reader.fail_at(offset, fmt::format("the key {} is repeated", in_quotes(key)));
  }
}

}  // namespace offstage::spec
