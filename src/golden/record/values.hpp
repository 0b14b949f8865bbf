#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/digest.hpp"
#include "spec/value.hpp"

/// How a record hashes, keeps and shows the values of a scene.
namespace offstage::golden {

using Fingerprint = std::uint32_t;

Fingerprint fingerprint_of(const Digest& digest);
Fingerprint fingerprint_of(std::string_view text);
std::string hex_of(Fingerprint fingerprint);

std::vector<const spec::Member*> sorted_members(const spec::Value& object);
/// The one text that all ways of writing a value share.
std::string spelling_of(const spec::Value& value);

/// A short value as it is. A long one becomes a string of its start and its fingerprint.
spec::Value kept(const spec::Value& value);
/// An object, with each member kept so.
spec::Value kept_members(const spec::Value& object);
bool is_cut_short(const spec::Value& kept_value);
/// The JSON of a kept value. Null stands for one that is not there.
std::string json_of_kept(const spec::Value* kept_value);

/// With `...` in place of what follows about that many bytes.
std::string cut_after(std::string_view text, std::size_t bytes);
/// Two texts, each cut to the part round their first difference.
std::pair<std::string, std::string> contrast(std::string_view from, std::string_view to);

}  // namespace offstage::golden
