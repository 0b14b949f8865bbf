#include "base/strings/xml_root.hpp"

#include <algorithm>

#include "base/strings/unicode.hpp"

namespace offstage {

std::size_t xml_root_place(std::string_view text) {
  const auto past = [&](std::string_view end, std::size_t from) {
    return std::min(std::min(text.find(end, from), text.size()) + end.size(), text.size());
  };
  int open = 0;  // A document type, and the declarations in it.
  for (std::size_t at = 0; at < text.size();) {
    const std::string_view rest = text.substr(at);
    if (rest.starts_with("<!--") || rest.starts_with("<?")) {
      at = past(rest[1] == '!' ? "-->" : "?>", at);
    } else if (open > 0 && (rest.front() == '"' || rest.front() == '\'')) {
      at = past(rest.substr(0, 1), at + 1);
    } else if (open > 0 || rest.starts_with("<!")) {
      open += static_cast<int>(rest.front() == '<') - static_cast<int>(rest.front() == '>');
      ++at;
    } else if (rest.substr(0, 1).find_first_of(" \t\r\n") == 0) {
      ++at;
    } else {
      return rest.front() == '<' ? at : text.size();
    }
  }
  return text.size();
}

std::string xml_root_name(ByteView head) {
  const char* const encoding = marked_encoding(head);
  const std::string converted = encoding != nullptr ? convert_to_utf8(head, encoding).text : "";
  std::string_view text = encoding != nullptr ? converted : as_text(head);
  if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
  text.remove_prefix(std::min(xml_root_place(text) + 1, text.size()));
  return std::string(text.substr(0, text.find_first_of(" \t\r\n/>")));
}

}  // namespace offstage
