#include "passes/glsl/tokens.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "base/error.hpp"
#include "base/limits.hpp"

namespace offstage::passes::glsl {
namespace {

bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool is_word_letter(char c) { return is_digit(c) || c == '_' || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }

std::size_t token_length(std::string_view text) {
  constexpr std::array<std::string_view, 8> pairs{"&&", "||", "==", "!=", "<=", ">=", "<<", ">>"};
  if (!is_word_letter(text.front())) return std::ranges::count(pairs, text.substr(0, 2)) > 0 ? 2 : 1;
  return static_cast<std::size_t>(std::ranges::find_if_not(text, is_word_letter) - text.begin());
}

/// Takes one line from `text`. A backslash or a comment can carry it over several of the file's, which `line` counts.
std::vector<Token> take_line(std::string_view& text, int& line) {
  const auto skip = [&](std::size_t count) {
    const std::string_view skipped = text.substr(0, count);
    line += static_cast<int>(std::ranges::count(skipped, '\n'));
    text.remove_prefix(skipped.size());
  };
  std::vector<Token> tokens;
  while (!text.empty() && text.front() != '\n') {
    if (text.starts_with("//")) {
      while (!text.empty() && text.front() != '\n') skip(text.starts_with("\\\n") ? 2 : 1);
    } else if (text.starts_with("/*")) {
      skip(std::min(text.find("*/", 2), text.size()) + 2);
    } else if (text.starts_with("\\\n")) {
      skip(2);
    } else if (static_cast<unsigned char>(text.front()) <= ' ') {
      skip(1);
    } else {
      tokens.push_back({text.substr(0, token_length(text)), line});
      skip(tokens.back().text.size());
    }
  }
  skip(1);
  return tokens;
}

class Preprocessor {
 public:
  Preprocessor(std::string_view text, const Defines& defines) : text_(text) {
    result_.rest = text;
    macros_["__VERSION__"] = {{"330"}};
    for (const auto& [name, value] : defines) {
      std::string_view rest = value;
      int line = 0;
      note_words(macros_[name] = take_line(rest, line));
    }
  }

  Preprocessed run() && {
    int line = 1;
    for (std::string_view rest = text_; !rest.empty();) {
      const std::vector<Token> tokens = take_line(rest, line);
      note_words(tokens);
      if (tokens.size() > 1 && tokens[0].text == "#") {
        obey(tokens);
      } else if (is_taken()) {
        for (const Token& token : tokens) expand(token, result_.code);
      }
    }
    return std::move(result_);
  }

 private:
  enum class Branch : std::uint8_t { taken, waiting, over };

  bool is_taken() const { return branches_.empty() || branches_.back() == Branch::taken; }

  void note_words(Tokens tokens) {
    for (const Token& token : tokens) {
      if (is_identifier(token.text)) result_.words.insert(token.text);
    }
  }

  void obey(Tokens line) {
    const std::string_view name = line[1].text;
    const Tokens rest = line.subspan(2);
    if (name == "if" || name == "ifdef" || name == "ifndef") {
      branches_.push_back(is_taken() ? Branch::waiting : Branch::over);
      choose(name, rest);
    } else if ((name == "elif" || name == "else") && !branches_.empty()) {
      choose(name, rest);
    } else if (name == "endif" && !branches_.empty()) {
      branches_.pop_back();
    } else if (name == "version" || name == "line") {
      blank(line);
    } else if (is_taken() && !rest.empty()) {
      if (name == "define") define(rest);
      if (name == "undef") macros_.erase(rest[0].text);
      if (name == "extension") hoist(line);
    }
  }

  void choose(std::string_view directive, Tokens condition) {
    Branch& branch = branches_.back();
    if (branch != Branch::waiting) {
      branch = Branch::over;
    } else if (directive.ends_with("def")) {
      if (!condition.empty() && macros_.contains(condition[0].text) == (directive == "ifdef")) branch = Branch::taken;
    } else if (directive == "else" || holds(condition)) {
      branch = Branch::taken;
    }
  }

  bool holds(Tokens condition) {
    std::vector<Token> plain;
    bool asks = false;
    for (const Token& token : condition) {
      if (token.text == "defined") {
        asks = true;
      } else if (asks && is_identifier(token.text)) {
        plain.push_back({macros_.contains(token.text) ? "1" : "0"});
        asks = false;
      } else {
        expand(token, plain);
      }
    }
    for (Token& token : plain) {
      if (is_identifier(token.text)) token.text = "0";
    }
    return evaluate(plain, {}) != 0;
  }

  void define(Tokens rest) {
    const bool takes_arguments = rest.size() > 1 && rest[1].text == "(" && rest[1].text.begin() == rest[0].text.end();
    if (takes_arguments) {
      for (const Token& token : rest) result_.in_macros.insert(token.text);
    }
    const Tokens body = takes_arguments ? rest.first(1) : rest.subspan(1);
    macros_[rest[0].text].assign(body.begin(), body.end());
  }

  void expand(const Token& token, std::vector<Token>& result) {
    constexpr std::size_t max_bytes = 4 * limits::text_bytes;
    expanded_ += token.text.size();
    if (expanded_ > max_bytes || std::ssize(expanding_) > limits::nesting) {
      throw bad_input("its macros expand past the limit of {} bytes or {} levels", max_bytes, limits::nesting);
    }
    const auto macro = macros_.find(token.text);
    if (macro == macros_.end() || !expanding_.insert(token.text).second) return result.push_back(token);
    for (const Token& part : macro->second) expand({part.text, token.line, false}, result);
    expanding_.erase(token.text);
  }

  void hoist(Tokens line) {
    result_.extensions += fmt::format("#line {} 0\n#", line[0].line);
    for (const Token& token : line.subspan(1)) result_.extensions.append(token.text).append(" ");
    result_.extensions += '\n';
    blank(line);
  }

  void blank(Tokens tokens) {
    for (const Token& token : tokens)
      std::fill_n(result_.rest.begin() + (token.text.data() - text_.data()), token.text.size(), ' ');
  }

  std::string_view text_;
  Preprocessed result_;
  std::map<std::string_view, std::vector<Token>> macros_;
  std::vector<Branch> branches_;
  std::set<std::string_view> expanding_;
  std::size_t expanded_ = 0;
};

}  // namespace

Preprocessed preprocess(std::string_view text, const Defines& defines) { return Preprocessor(text, defines).run(); }

std::string with_insertions(std::string_view text, const Insertions& insertions) {
  std::string result;
  std::size_t copied = 0;
  for (const auto& [place, insertion] : insertions) {
    result.append(text, copied, place - copied).append(insertion);
    copied = place;
  }
  return result.append(text, copied);
}

bool is_one_of(std::string_view text, std::initializer_list<std::string_view> choices) {
  return std::ranges::count(choices, text) > 0;
}

int numbers_in_type(std::string_view name) {
  if (is_one_of(name, {"float", "int", "uint", "bool"})) return 1;
  const std::size_t size = name.find_first_of("234");
  if (size == std::string_view::npos || name.find_first_not_of("234x", size) != std::string_view::npos) return 0;
  const std::string_view kind = name.substr(0, size);
  if (kind == "mat") return (name[size] - '0') * (name.back() - '0');
  return is_one_of(kind, {"vec", "ivec", "uvec", "bvec"}) ? name[size] - '0' : 0;
}

bool is_identifier(std::string_view text) {
  return !text.empty() && !is_digit(text.front()) && std::ranges::all_of(text, is_word_letter);
}

}  // namespace offstage::passes::glsl
