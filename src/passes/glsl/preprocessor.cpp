#include "passes/glsl/preprocessor.hpp"

#include <algorithm>
#include <utility>

#include "base/error.hpp"
#include "base/limits.hpp"

namespace offstage::passes::glsl {
namespace {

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

  void visit_lines(std::string_view rest, const LineVisitor& visit) {
    for (int line = 1; !rest.empty();) {
      const std::string_view start = rest;
      const int number = line;
      const std::vector<Token> tokens = take_line(rest, line);
      const bool is_directive = tokens.size() > 1 && tokens[0].text == "#";
      const Tokens directive = is_directive && is_taken() ? Tokens(tokens).subspan(1) : Tokens();
      if (is_directive) follow(tokens);
      visit({start.substr(0, start.size() - rest.size()), number, directive},
            [&](std::string_view other) { visit_lines(other, visit); });
    }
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
    if (is_one_of(line[1].text, {"version", "line"})) blank(line);
    if (line[1].text == "extension" && is_taken() && line.size() > 2) hoist(line);
    follow(line);
  }

  /// Keeps track of branches and macros.
  void follow(Tokens line) {
    const std::string_view name = line[1].text;
    const Tokens rest = line.subspan(2);
    if (name == "if" || name == "ifdef" || name == "ifndef") {
      branches_.push_back(is_taken() ? Branch::waiting : Branch::over);
      choose(name, rest);
    } else if ((name == "elif" || name == "else") && !branches_.empty()) {
      choose(name, rest);
    } else if (name == "endif" && !branches_.empty()) {
      branches_.pop_back();
    } else if (is_taken() && !rest.empty()) {
      if (name == "define") define(rest);
      if (name == "undef") macros_.erase(rest[0].text);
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
    result_.defined.insert(rest[0].text);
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

void visit_lines(std::string_view text, const Defines& defines, const LineVisitor& visit) {
  Preprocessor({}, defines).visit_lines(text, visit);
}

}  // namespace offstage::passes::glsl
